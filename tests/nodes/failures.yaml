# Workloads that fail on a real kubelet, each in one way. Apply them to a namespace of their own.
#
# Two annotations hold what kubegap must make of each: `expect/reason` is the reason of its `replicas-short` finding,
# and each line of `expect/says` is in the finding's message.
apiVersion: v1
kind: List
items:
  # Pods that run and are not ready.
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: gate-unset
      annotations: {expect/reason: not-ready, expect/says: "readiness gate example.com/registered"}
    spec:
      selector: {matchLabels: {app: gate-unset}}
      template:
        metadata: {labels: {app: gate-unset}}
        spec:
          readinessGates: [{conditionType: example.com/registered}]
          containers:
            - &idle
              name: main
              image: busybox:1
              imagePullPolicy: Never
              command: [sh, -c, "trap 'exit 0' TERM; sleep 86400 & wait"]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: probe-unanswered
      annotations: {expect/reason: probe, expect/says: "Container main\nreadiness probe\n/healthz"}
    spec:
      selector: {matchLabels: {app: probe-unanswered}}
      template:
        metadata: {labels: {app: probe-unanswered}}
        spec:
          containers:
            - <<: *idle
              readinessProbe: {httpGet: {path: /healthz, port: 9000}}

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: probe-of-second
      annotations: {expect/reason: probe, expect/says: "Container metrics\nreadiness probe"}
    spec:
      selector: {matchLabels: {app: probe-of-second}}
      template:
        metadata: {labels: {app: probe-of-second}}
        spec:
          containers:
            - *idle
            - <<: *idle
              name: metrics
              readinessProbe: {tcpSocket: {port: 9100}}

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: init-waits
      annotations: {expect/reason: init, expect/says: "await-queue\nhas not finished"}
    spec:
      selector: {matchLabels: {app: init-waits}}
      template:
        metadata: {labels: {app: init-waits}}
        spec:
          initContainers: [{<<: *idle, name: await-queue}]
          containers: [*idle]

  # Containers that end again and again.
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: exits-at-once
      annotations: {expect/reason: crash-loop, expect/says: "Container main\ncode 7"}
    spec:
      selector: {matchLabels: {app: exits-at-once}}
      template:
        metadata: {labels: {app: exits-at-once}}
        spec:
          containers:
            - <<: *idle
              command: [sh, -c, "echo cannot reach the queue; exit 7"]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: exits-with-words
      annotations: {expect/reason: crash-loop, expect/says: "Container main\nQUEUE_URL is empty"}
    spec:
      selector: {matchLabels: {app: exits-with-words}}
      template:
        metadata: {labels: {app: exits-with-words}}
        spec:
          containers:
            - <<: *idle
              command: [sh, -c, "echo panic: QUEUE_URL is empty; exit 1"]
              terminationMessagePolicy: FallbackToLogsOnError

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: exits-slowly
      annotations: {expect/reason: crash-loop, expect/says: "Container main\ncode 1"}
    spec:
      selector: {matchLabels: {app: exits-slowly}}
      template:
        metadata: {labels: {app: exits-slowly}}
        spec:
          containers:
            - <<: *idle
              command: [sh, -c, "sleep 45; exit 1"]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: exits-content
      annotations: {expect/reason: crash-loop, expect/says: "Container main\ncode 0"}
    spec:
      selector: {matchLabels: {app: exits-content}}
      template:
        metadata: {labels: {app: exits-content}}
        spec:
          containers:
            - <<: *idle
              command: ["true"]

  - apiVersion: apps/v1
    kind: StatefulSet
    metadata:
      name: exits-in-a-set
      annotations: {expect/reason: crash-loop, expect/says: "exits-in-a-set-0\ncode 7"}
    spec:
      replicas: 3
      selector: {matchLabels: {app: exits-in-a-set}}
      template:
        metadata: {labels: {app: exits-in-a-set}}
        spec:
          containers:
            - <<: *idle
              command: [sh, -c, "exit 7"]

  - apiVersion: apps/v1
    kind: DaemonSet
    metadata:
      name: exits-on-each-node
      annotations: {expect/reason: crash-loop, expect/says: "Container main\ncode 7"}
    spec:
      selector: {matchLabels: {app: exits-on-each-node}}
      template:
        metadata: {labels: {app: exits-on-each-node}}
        spec:
          containers:
            - <<: *idle
              command: [sh, -c, "exit 7"]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: no-such-program
      annotations: {expect/reason: crash-loop, expect/says: "Container main\n/opt/shop/start"}
    spec:
      selector: {matchLabels: {app: no-such-program}}
      template:
        metadata: {labels: {app: no-such-program}}
        spec:
          containers:
            - <<: *idle
              command: [/opt/shop/start]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: init-exits
      annotations: {expect/reason: crash-loop, expect/says: "container schema\ncode 5"}
    spec:
      selector: {matchLabels: {app: init-exits}}
      template:
        metadata: {labels: {app: init-exits}}
        spec:
          initContainers: [{<<: *idle, name: schema, command: [sh, -c, "exit 5"]}]
          containers: [*idle]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: sidecar-exits
      annotations: {expect/reason: crash-loop, expect/says: "container tunnel\ncode 6"}
    spec:
      selector: {matchLabels: {app: sidecar-exits}}
      template:
        metadata: {labels: {app: sidecar-exits}}
        spec:
          initContainers: [{<<: *idle, name: tunnel, restartPolicy: Always, command: [sh, -c, "exit 6"]}]
          containers: [*idle]

  # Containers that are killed again and again.
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: memory-at-once
      annotations: {expect/reason: crash-loop, expect/says: "Container main\nout of memory\n24Mi"}
    spec:
      selector: {matchLabels: {app: memory-at-once}}
      template:
        metadata: {labels: {app: memory-at-once}}
        spec:
          containers:
            - <<: *idle
              command: [sh, -c, "sleep 2; exec tail /dev/zero"]
              resources: {limits: {memory: 24Mi}}

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: memory-slowly
      annotations: {expect/reason: crash-loop, expect/says: "Container main\nout of memory\n24Mi"}
    spec:
      selector: {matchLabels: {app: memory-slowly}}
      template:
        metadata: {labels: {app: memory-slowly}}
        spec:
          containers:
            - <<: *idle
              command: [sh, -c, "sleep 60; exec tail /dev/zero"]
              resources: {limits: {memory: 24Mi}}

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: liveness-obeyed
      annotations: {expect/reason: probe, expect/says: "container main\nliveness probe"}
    spec:
      selector: {matchLabels: {app: liveness-obeyed}}
      template:
        metadata: {labels: {app: liveness-obeyed}}
        spec:
          containers:
            - <<: *idle
              livenessProbe: {tcpSocket: {port: 9000}, periodSeconds: 5}

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: liveness-ignored
      annotations: {expect/reason: probe, expect/says: "container main\nliveness probe"}
    spec:
      selector: {matchLabels: {app: liveness-ignored}}
      template:
        metadata: {labels: {app: liveness-ignored}}
        spec:
          containers:
            - <<: *idle
              command: [sleep, "86400"]
              livenessProbe: {tcpSocket: {port: 9000}}

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: startup-too-slow
      annotations: {expect/reason: probe, expect/says: "container main\nstartup probe"}
    spec:
      selector: {matchLabels: {app: startup-too-slow}}
      template:
        metadata: {labels: {app: startup-too-slow}}
        spec:
          containers:
            - <<: *idle
              startupProbe: {tcpSocket: {port: 9000}, periodSeconds: 4, failureThreshold: 5}

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: hook-fails
      annotations: {expect/reason: crash-loop, expect/says: "container main\npostStart hook"}
    spec:
      selector: {matchLabels: {app: hook-fails}}
      template:
        metadata: {labels: {app: hook-fails}}
        spec:
          containers:
            - <<: *idle
              lifecycle: {postStart: {exec: {command: ["false"]}}}

  # Containers that cannot be made.
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: env-without-map
      annotations: {expect/reason: config, expect/says: "ConfigMap tuning"}
    spec:
      selector: {matchLabels: {app: env-without-map}}
      template:
        metadata: {labels: {app: env-without-map}}
        spec:
          containers:
            - <<: *idle
              envFrom: [{configMapRef: {name: tuning}}]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: env-without-secret
      annotations: {expect/reason: config, expect/says: "Secret queue-login"}
    spec:
      selector: {matchLabels: {app: env-without-secret}}
      template:
        metadata: {labels: {app: env-without-secret}}
        spec:
          containers:
            - <<: *idle
              env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: queue-login, key: token}}}]

  - {apiVersion: v1, kind: ConfigMap, metadata: {name: palette}, data: {light: white}}

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: env-without-key
      annotations: {expect/reason: config, expect/says: "ConfigMap palette\nkey dark"}
    spec:
      selector: {matchLabels: {app: env-without-key}}
      template:
        metadata: {labels: {app: env-without-key}}
        spec:
          containers:
            - <<: *idle
              env: [{name: DARK, valueFrom: {configMapKeyRef: {name: palette, key: dark}}}]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: volume-without-map
      annotations: {expect/reason: config, expect/says: "ConfigMap tuning"}
    spec:
      selector: {matchLabels: {app: volume-without-map}}
      template:
        metadata: {labels: {app: volume-without-map}}
        spec:
          volumes: [{name: files, configMap: {name: tuning}}]
          containers:
            - <<: *idle
              volumeMounts: [{name: files, mountPath: /files}]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: volume-without-secret
      annotations: {expect/reason: config, expect/says: "Secret queue-login"}
    spec:
      selector: {matchLabels: {app: volume-without-secret}}
      template:
        metadata: {labels: {app: volume-without-secret}}
        spec:
          volumes: [{name: files, secret: {secretName: queue-login}}]
          containers:
            - <<: *idle
              volumeMounts: [{name: files, mountPath: /files}]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: volume-without-key
      annotations: {expect/reason: config, expect/says: "ConfigMap palette\nkey dark"}
    spec:
      selector: {matchLabels: {app: volume-without-key}}
      template:
        metadata: {labels: {app: volume-without-key}}
        spec:
          volumes: [{name: files, configMap: {name: palette, items: [{key: dark, path: dark}]}}]
          containers:
            - <<: *idle
              volumeMounts: [{name: files, mountPath: /files}]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: root-forbidden
      annotations: {expect/reason: config, expect/says: "Container main\nrunAsNonRoot"}
    spec:
      selector: {matchLabels: {app: root-forbidden}}
      template:
        metadata: {labels: {app: root-forbidden}}
        spec:
          securityContext: {runAsNonRoot: true}
          containers: [*idle]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: image-not-on-node
      annotations: {expect/reason: image-pull, expect/says: "container main\nabsent:1"}
    spec:
      selector: {matchLabels: {app: image-not-on-node}}
      template:
        metadata: {labels: {app: image-not-on-node}}
        spec:
          containers:
            - <<: *idle
              image: absent:1

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: image-unreachable
      annotations: {expect/reason: image-pull, expect/says: "container main\n127.0.0.1:5999/absent:1"}
    spec:
      selector: {matchLabels: {app: image-unreachable}}
      template:
        metadata: {labels: {app: image-unreachable}}
        spec:
          containers:
            - <<: *idle
              image: 127.0.0.1:5999/absent:1
              imagePullPolicy: IfNotPresent

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: image-misspelt
      annotations: {expect/reason: image-pull, expect/says: "container main\nShop Front:1"}
    spec:
      selector: {matchLabels: {app: image-misspelt}}
      template:
        metadata: {labels: {app: image-misspelt}}
        spec:
          containers:
            - <<: *idle
              image: "Shop Front:1"

  # Pods that get no node.
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: needs-96-cores
      annotations: {expect/reason: unschedulable, expect/says: "cpu"}
    spec:
      selector: {matchLabels: {app: needs-96-cores}}
      template:
        metadata: {labels: {app: needs-96-cores}}
        spec:
          containers:
            - <<: *idle
              resources: {requests: {cpu: "96"}}

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: needs-a-label
      annotations: {expect/reason: unschedulable, expect/says: "disk"}
    spec:
      selector: {matchLabels: {app: needs-a-label}}
      template:
        metadata: {labels: {app: needs-a-label}}
        spec:
          nodeSelector: {disk: nvme}
          containers: [*idle]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: needs-three-nodes
      annotations: {expect/reason: unschedulable, expect/says: "anti-affinity"}
    spec:
      replicas: 3
      selector: {matchLabels: {app: needs-three-nodes}}
      template:
        metadata: {labels: {app: needs-three-nodes}}
        spec:
          affinity:
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: needs-three-nodes}}}
          containers: [*idle]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: held-at-a-gate
      annotations: {expect/reason: gated, expect/says: "example.com/budget"}
    spec:
      selector: {matchLabels: {app: held-at-a-gate}}
      template:
        metadata: {labels: {app: held-at-a-gate}}
        spec:
          schedulingGates: [{name: example.com/budget}]
          containers: [*idle]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: no-such-scheduler
      annotations: {expect/reason: unschedulable, expect/says: "scheduler night-shift"}
    spec:
      selector: {matchLabels: {app: no-such-scheduler}}
      template:
        metadata: {labels: {app: no-such-scheduler}}
        spec:
          schedulerName: night-shift
          containers: [*idle]

  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {name: ledger}
    spec: {storageClassName: glacial, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: claim-without-class
      annotations: {expect/reason: volume, expect/says: "ledger\nglacial"}
    spec:
      selector: {matchLabels: {app: claim-without-class}}
      template:
        metadata: {labels: {app: claim-without-class}}
        spec:
          volumes: [{name: files, persistentVolumeClaim: {claimName: ledger}}]
          containers:
            - <<: *idle
              volumeMounts: [{name: files, mountPath: /files}]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: no-such-claim
      annotations: {expect/reason: volume, expect/says: "archive"}
    spec:
      selector: {matchLabels: {app: no-such-claim}}
      template:
        metadata: {labels: {app: no-such-claim}}
        spec:
          volumes: [{name: files, persistentVolumeClaim: {claimName: archive}}]
          containers:
            - <<: *idle
              volumeMounts: [{name: files, mountPath: /files}]

  # Pods that the kubelet evicts. One that exits with 0 ends as Succeeded, and only an Event says why.
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: evicted-quietly
      annotations: {expect/reason: evicted, expect/says: "files\n2Mi"}
    spec:
      selector: {matchLabels: {app: evicted-quietly}}
      template:
        metadata: {labels: {app: evicted-quietly}}
        spec:
          volumes: [{name: files, emptyDir: {sizeLimit: 2Mi}}]
          containers:
            - <<: *idle
              command: [sh, -c, "trap 'exit 0' TERM; head -c 4000000 /dev/zero >/files/spool; sleep 86400 & wait"]
              volumeMounts: [{name: files, mountPath: /files}]

  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: evicted-loudly
      annotations: {expect/reason: evicted, expect/says: "files\n2Mi"}
    spec:
      selector: {matchLabels: {app: evicted-loudly}}
      template:
        metadata: {labels: {app: evicted-loudly}}
        spec:
          volumes: [{name: files, emptyDir: {sizeLimit: 2Mi}}]
          containers:
            - <<: *idle
              command: [sh, -c, "trap 'exit 1' TERM; head -c 4000000 /dev/zero >/files/spool; sleep 86400 & wait"]
              volumeMounts: [{name: files, mountPath: /files}]
