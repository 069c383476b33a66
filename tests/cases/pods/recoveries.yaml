# One crashed once. The other crashed four times in its first minute and a half, and has run since.
recorded: [restarts-once, waits-for-its-database]
steps:
  - name: a run that is not yet clearly longer than the others proves nothing
    at: now+150s
    findings: [replicas-short/crash-loop Deployment failing/waits-for-its-database recent]
  - name: two minutes do
    at: now+4m
    findings: []
  - at: now+14m
    findings: []
