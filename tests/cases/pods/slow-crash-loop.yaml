# It runs for 45 s, ready, and exits.
recorded: [exits-slowly]
config: {checks: {replicas-short: {wait: 3m}}}
steps:
  - name: one restart is no loop
    at: now+80s
    findings: []
  - name: nor are two
    at: now+130s
    findings: []
  - name: after the third it does not count as ready while it runs, and it has failed from the start
    at: now+200s
    findings: [replicas-short/crash-loop Deployment failing/exits-slowly]
    since: {exits-slowly: now+1s}
    says: ["0 of 1 replica ready, apart from pods that keep failing", "(Error, code 1)", kubectl logs --previous]
    metrics: {kubegap_replicas_gap exits-slowly: 0}
  - name: it is the same problem while the kubelet backs off
    at: now+260s
    findings: [replicas-short/crash-loop Deployment failing/exits-slowly]
    since: {exits-slowly: now+1s}
