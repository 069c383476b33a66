# Events say who killed a container, and which object is missing. They neither make a finding nor date it.
recorded: [liveness-obeyed, volume-without-map]
steps:
  - at: now+16m
    findings: &found
      - replicas-short/probe Deployment failing/liveness-obeyed
      - replicas-short/config Deployment failing/volume-without-map
    since: &dates {liveness-obeyed: now+1s, volume-without-map: now+0s}
    says: ["Liveness probe failed: dial tcp", "mounts ConfigMap tuning, which does not exist", kubectl get configmaps -n failing]
    metrics: {kubegap_objects kind=Event: null}
  - name: the cause stays when Events can no longer be read, and that is no blindness
    at: now+16m
    coverage: {Event: forbidden}
    findings: *found
    since: *dates
    metrics: {kubegap_resource_state kind=Event state=forbidden: null, kubegap_check_evaluated check=replicas-short: 1}
