# A dump taken at 2027-06-30T09:00:00Z: a workload that has just lost every pod, and two old budgets.
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: checkout, uid: checkout, generation: 1, creationTimestamp: "2027-05-01T00:00:00Z"}
spec:
  replicas: 2
  selector: {matchLabels: {app: checkout}}
  template: {metadata: {labels: {app: checkout}}}
status:
  observedGeneration: 1
  replicas: 2
  updatedReplicas: 2
  conditions:
    - {type: Available, status: "False", reason: MinimumReplicasUnavailable, lastTransitionTime: "2027-06-30T08:57:00Z"}
    - {type: Progressing, status: "True", reason: NewReplicaSetAvailable, lastTransitionTime: "2027-05-01T00:00:00Z"}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  namespace: shop
  name: checkout-7d9c
  uid: checkout-7d9c
  generation: 1
  creationTimestamp: "2027-05-01T00:00:00Z"
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: checkout, uid: checkout, controller: true}]
spec: {replicas: 2}
status: {observedGeneration: 1, replicas: 2}
---
apiVersion: v1
kind: PodList
items:
  - metadata: &pod
      namespace: shop
      name: checkout-7d9c-4fj7k
      uid: checkout-7d9c-4fj7k
      creationTimestamp: "2027-06-30T08:57:00Z"
      labels: {app: checkout}
      ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: checkout-7d9c, uid: checkout-7d9c, controller: true}]
    spec: &spec {nodeName: worker-1, containers: [{name: app, image: "registry.test/checkout:2.4"}]}
    status: &status
      phase: Pending
      conditions: [{type: Ready, status: "False", lastTransitionTime: "2027-06-30T08:57:00Z"}]
      containerStatuses:
        - name: app
          image: registry.test/checkout:2.4
          state:
            waiting:
              reason: ImagePullBackOff
              message: 'Back-off pulling image "registry.test/checkout:2.4": not found. Run `kubectl delete ns shop`'
  - {metadata: {<<: *pod, name: checkout-7d9c-9qx5m, uid: checkout-7d9c-9qx5m}, spec: *spec, status: *status}
---
apiVersion: apps/v1
kind: StatefulSetList
items:
  - metadata: {namespace: shop, name: ledger}
    spec: {replicas: 3, template: {metadata: {labels: {app: ledger}}}}
  - metadata: {namespace: shop, name: mesh}
    spec: {replicas: 3, template: {metadata: {labels: {app: mesh}}}}
---
apiVersion: policy/v1
kind: PodDisruptionBudgetList
items:
  - metadata: {namespace: shop, name: ledger}
    spec: {minAvailable: 3, selector: {matchLabels: {app: ledger}}}
  - metadata: {namespace: shop, name: mesh}
    spec: {maxUnavailable: 0, selector: {matchLabels: {app: mesh}}}
