# A StatefulSet replaces an evicted pod under the same name, and leaves nothing behind. Only `serve` can see it happen
# again and again, so this stands apart from failures.yaml.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: evicted-set
  annotations: {expect/reason: evicted, expect/says: "files\n2Mi"}
spec:
  selector: {matchLabels: {app: evicted-set}}
  template:
    metadata: {labels: {app: evicted-set}}
    spec:
      volumes: [{name: files, emptyDir: {sizeLimit: 2Mi}}]
      containers:
        - name: main
          image: busybox:1
          imagePullPolicy: Never
          command: [sh, -c, "trap 'exit 0' TERM; head -c 4000000 /dev/zero >/files/spool; sleep 86400 & wait"]
          volumeMounts: [{name: files, mountPath: /files}]
