templates:
  - &web {apiVersion: apps/v1, kind: Deployment, metadata: {namespace: shop, name: web}}
  - &set {apiVersion: apps/v1, kind: ReplicaSet, metadata: {namespace: shop, name: web-1}}
  - &pod {apiVersion: v1, kind: Pod, metadata: {namespace: shop, name: web-1-b}}
  - &owned {namespace: shop, creationTimestamp: now-1h, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-1, controller: true}]}
  - &ready {phase: Running, conditions: [{type: Ready, status: "True", lastTransitionTime: now-1h}]}
  - &unready [{type: Ready, status: "False", lastTransitionTime: now-30m}]
objects:
  - <<: *web
    metadata: {namespace: shop, name: web, creationTimestamp: now-9d, generation: 1}
    spec: {replicas: 2}
    status: {observedGeneration: 1, replicas: 2, updatedReplicas: 2, readyReplicas: 2}
  - <<: *set
    metadata:
      namespace: shop
      name: web-1
      creationTimestamp: now-9d
      ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, controller: true}]
    spec: {replicas: 2}
    status: {observedGeneration: 1, replicas: 2, readyReplicas: 2}
  - {<<: *pod, metadata: {<<: *owned, name: web-1-a}, status: *ready}
  - {<<: *pod, metadata: {<<: *owned, name: web-1-b}, status: *ready}
steps:
  - name: a healthy Deployment is silent, and its ReplicaSet has no series
    findings: []
    metrics: {kubegap_replicas_gap web: 0, kubegap_replicas_gap web-1: null}
  - name: a probe that has just failed is a passing state
    at: now-29m
    patch:
      - {<<: *web, status: {readyReplicas: 1}}
      - {<<: *pod, status: {conditions: *unready}}
    findings: [replicas-short/not-ready Deployment shop/web recent]
  - name: it outlasts the wait
    findings: [replicas-short/not-ready Deployment shop/web]
    since: {web: now-30m}
    says: ["1 of 2 replicas ready. Pod web-1-b is not ready."]
    metrics: {kubegap_replicas_gap web: 1, kubegap_replicas_current web: 2}
  - name: an image that cannot be pulled, with the same date
    patch: [{<<: *pod, status: {containerStatuses: [{name: app, state: {waiting: {reason: ImagePullBackOff, message: no such tag}}}]}}]
    findings: [replicas-short/image-pull Deployment shop/web]
    since: {web: now-30m}
    says: [container app, no such tag, "If you delete the running pods"]
  - name: a crash loop, and how it ends
    patch:
      - <<: *pod
        status:
          containerStatuses:
            - name: app
              restartCount: 9
              state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container=app}}
              lastState: &killed {terminated: {reason: OOMKilled, exitCode: 137, startedAt: now-7m, finishedAt: now-6m}}
    findings: [replicas-short/crash-loop Deployment shop/web]
    says: ["(OOMKilled, code 137)", "kubectl logs --previous", "keeps running out of memory"]
  - name: the moment for which it runs again does not change the reason, nor start the wait again
    patch:
      - <<: *pod
        status:
          conditions: [{type: Ready, status: "False", lastTransitionTime: now-6m}]
          containerStatuses: [{name: app, restartCount: 10, state: {running: {startedAt: now-1m}}, lastState: *killed}]
    findings: [replicas-short/crash-loop Deployment shop/web]
  - name: no node takes the pod
    put:
      - <<: *pod
        metadata: {<<: *owned, name: web-1-b}
        status: {phase: Pending, conditions: [{type: PodScheduled, status: "False", reason: Unschedulable, message: 0/3 nodes have room}]}
    findings: [replicas-short/unschedulable Deployment shop/web]
    says: [cannot be scheduled, 0/3 nodes have room]
  - name: the pod is missing, and nothing says why
    delete: [*pod]
    patch: [{<<: *web, status: {replicas: 1, updatedReplicas: 1}}]
    findings: [replicas-short/not-created Deployment shop/web]
  - name: a dead webhook refuses it
    patch:
      - <<: *set
        status:
          conditions:
            - type: ReplicaFailure
              status: "True"
              reason: FailedCreate
              lastTransitionTime: now-20m
              message: 'Internal error occurred: failed calling webhook "inject.mesh.test": connection refused'
    findings: [replicas-short/admission Deployment shop/web]
    says: [inject.mesh.test, "admits requests without its checks"]
  - name: none ready after it has run is critical
    delete: [{<<: *pod, metadata: {namespace: shop, name: web-1-a}}]
    patch: [{<<: *web, status: {replicas: 0, updatedReplicas: 0, readyReplicas: 0}}]
    findings: [replicas-short/admission Deployment shop/web critical]
  - name: without pods there is no verdict
    coverage: {Pod: stale}
    findings: []
    metrics: {kubegap_check_evaluated check=replicas-short: 0}
  - name: scaled to zero, it asks for nothing
    coverage: {Pod: live}
    patch: [{<<: *web, spec: {replicas: 0}}]
    findings: []
