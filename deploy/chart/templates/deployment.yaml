{{- $tls := .Values.tls }}
{{- if and $tls.verifyClients (not $tls.secretName) }}{{ fail "tls.verifyClients needs tls.secretName" }}{{ end }}
{{- $version := ternary (printf ":%s" (.Values.image.tag | default .Chart.AppVersion)) (printf "@%s" .Values.image.digest) (empty .Values.image.digest) }}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "kubegap.metadata" (list . dict) | nindent 2 }}
spec:
  replicas: {{ .Values.replicas }}
  # An old pod goes only when its successor has read the cluster.
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "kubegap.selectorLabels" . | nindent 6 }}
  template:
    metadata:
      labels: {{- include "kubegap.labels" (list . .Values.podLabels) | nindent 8 }}
      {{- /* kubegap reloads its configuration, but asks rarely for kinds outside its role. */}}
      {{- $checksum := dict "checksum/rbac" (.Values.rbac | toJson | sha256sum) }}
      annotations: {{- merge $checksum (.Values.podAnnotations | default dict) | toYaml | nindent 8 }}
    spec:
      serviceAccountName: {{ include "kubegap.serviceAccount" . | quote }}
      automountServiceAccountToken: true
      enableServiceLinks: false
      securityContext: {{- toYaml .Values.podSecurityContext | nindent 8 }}
      containers:
        - name: kubegap
          image: {{ print .Values.image.repository $version | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - serve
            - --config=/etc/kubegap/config/config.yaml
            - {{ printf "--listen=%s:8080" (ternary "[::]" "0.0.0.0" .Values.ipv6) | quote }}
            {{- if .Values.statusPage }}
            - --page-listen=127.0.0.1:8081
            {{- end }}
            {{- with .Values.clusterName }}
            - {{ print "--cluster-name=" . | quote }}
            {{- end }}
            {{- if $tls.secretName }}
            - --tls-cert-file=/etc/kubegap/tls/tls.crt
            - --tls-key-file=/etc/kubegap/tls/tls.key
            {{- end }}
            {{- if $tls.verifyClients }}
            - --tls-client-ca-file=/etc/kubegap/tls/ca.crt
            {{- end }}
            {{- with .Values.extraArgs }}{{ toYaml . | nindent 12 }}{{ end }}
          {{- with .Values.env }}
          env: {{- toYaml . | nindent 12 }}
          {{- end }}
          ports:
            - {name: metrics, containerPort: 8080}
          {{- range $probe, $path := dict "livenessProbe" "/healthz" "readinessProbe" "/readyz" }}
          {{ $probe }}:
            httpGet: {path: {{ $path }}, port: metrics, scheme: {{ ternary "HTTP" "HTTPS" (empty $tls.secretName) }}}
            timeoutSeconds: 5
          {{- end }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          securityContext: {{- toYaml .Values.securityContext | nindent 12 }}
          terminationMessagePolicy: FallbackToLogsOnError
          volumeMounts:
            - {name: config, mountPath: /etc/kubegap/config, readOnly: true}
            {{- if $tls.secretName }}
            - {name: tls, mountPath: /etc/kubegap/tls, readOnly: true}
            {{- end }}
      volumes:
        - name: config
          configMap: {name: {{ include "kubegap.fullname" . | quote }}}
        {{- if $tls.secretName }}
        - name: tls
          secret: {secretName: {{ $tls.secretName | quote }}}
        {{- end }}
      {{- range $key := list "imagePullSecrets" "priorityClassName" "nodeSelector" "tolerations" "affinity" "topologySpreadConstraints" }}
      {{- with get $.Values $key }}{{ dict $key . | toYaml | nindent 6 }}{{ end }}
      {{- end }}
      {{- if and (gt (int .Values.replicas) 1) (not .Values.topologySpreadConstraints) }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {{- include "kubegap.selectorLabels" . | nindent 14 }}
      {{- end }}
