# One root under many symptoms: a policy engine cannot pull its image, so its webhook refuses every new pod.
objects:
  - &namespace
    apiVersion: v1
    kind: Namespace
    metadata: {name: policy, uid: policy, creationTimestamp: now-80d, labels: {team: platform}}
    status: {phase: Active}
  - {<<: *namespace, metadata: {name: payments, uid: payments, creationTimestamp: now-80d, labels: {team: payments, policy: enforced}}}

  - apiVersion: admissionregistration.k8s.io/v1
    kind: ValidatingWebhookConfiguration
    metadata: {name: gatehouse, uid: gatehouse, creationTimestamp: now-80d}
    webhooks:
      - name: pods.gatehouse.example
        failurePolicy: Fail
        clientConfig: {service: {namespace: policy, name: gatehouse}}
        namespaceSelector: {matchLabels: {policy: enforced}}
        rules: [{operations: [CREATE], apiGroups: [""], resources: [pods]}]
  - apiVersion: v1
    kind: Service
    metadata: {namespace: policy, name: gatehouse, uid: gatehouse-service, creationTimestamp: now-80d}
    spec: {selector: &labels {app: gatehouse}}
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: policy, name: gatehouse, uid: gatehouse-set, generation: 1, creationTimestamp: now-80d}
    spec: {replicas: 1, template: {metadata: {labels: *labels}}}
    status: {observedGeneration: 1, replicas: 1, updatedReplicas: 1}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: policy
      name: gatehouse-0
      uid: gatehouse-0
      creationTimestamp: now-70m
      labels: *labels
      ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: gatehouse, uid: gatehouse-set, controller: true}]
    spec: {nodeName: worker-3, containers: [{name: engine, image: "gatehouse:3.2"}]}
    status:
      phase: Pending
      conditions: [{type: Ready, status: "False", lastTransitionTime: now-70m}]
      containerStatuses:
        - name: engine
          state: {waiting: {reason: ImagePullBackOff, message: 'Back-off pulling image "gatehouse:3.2": unauthorized'}}

  - &refused
    apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: payments, name: gateway, uid: gateway, generation: 1, creationTimestamp: now-80d}
    spec: {replicas: 3, template: {metadata: {labels: {app: gateway}}}}
    status:
      observedGeneration: 1
      conditions:
        - {type: Available, status: "False", reason: MinimumReplicasUnavailable, lastTransitionTime: now-50m}
        - type: ReplicaFailure
          status: "True"
          reason: FailedCreate
          lastTransitionTime: now-50m
          message: >-
            Internal error occurred: failed calling webhook "pods.gatehouse.example": failed to call webhook: no
            endpoints available for service "gatehouse"
  - <<: *refused
    metadata: {namespace: payments, name: refunds, uid: refunds, generation: 1, creationTimestamp: now-80d}
    spec: {replicas: 2, template: {metadata: {labels: {app: refunds}}}}
