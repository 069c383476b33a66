# The nearest healthy neighbours of failures.yaml. Each stumbles and then runs, so none may be reported in the end.
apiVersion: v1
kind: List
items:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: restarts-once}
    spec:
      selector: {matchLabels: {app: restarts-once}}
      template:
        metadata: {labels: {app: restarts-once}}
        spec:
          volumes: &runs [{name: runs, emptyDir: {}}]
          containers:
            - &counting
              name: main
              image: busybox:1
              imagePullPolicy: Never
              volumeMounts: [{name: runs, mountPath: /runs}]
              # The first FAILURES runs end after SECONDS_UP.
              command:
                - sh
                - -c
                - |
                  echo >>/runs/count
                  if [ "`wc -l </runs/count`" -le "$FAILURES" ]; then sleep "$SECONDS_UP"; exit 1; fi
                  trap 'exit 0' TERM; sleep 86400 & wait
              env: [{name: FAILURES, value: "1"}, {name: SECONDS_UP, value: "30"}]

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: waits-for-its-database}
    spec:
      selector: {matchLabels: {app: waits-for-its-database}}
      template:
        metadata: {labels: {app: waits-for-its-database}}
        spec:
          volumes: *runs
          containers: [{<<: *counting, env: [{name: FAILURES, value: "4"}, {name: SECONDS_UP, value: "2"}]}]
