# A pod that skips the scheduler and does not fit. The kubelet rejects it and its ReplicaSet makes another, several times
# a second, so this stands apart from failures.yaml: apply it for a few seconds only.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rejected
  annotations: {expect/reason: evicted, expect/says: "node-1\ncpu"}
spec:
  selector: {matchLabels: {app: rejected}}
  template:
    metadata: {labels: {app: rejected}}
    spec:
      nodeName: node-1
      containers:
        - name: main
          image: busybox:1
          imagePullPolicy: Never
          resources: {requests: {cpu: "96"}}
