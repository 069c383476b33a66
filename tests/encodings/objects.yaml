# Objects that between them set every field that is read. `record.py` stores them in a real API server, and saves what it
# sends back in each encoding. Those with a finalizer are deleted first.
apiVersion: v1
kind: List
items:
  - apiVersion: v1
    kind: Namespace
    metadata: {name: shop, labels: {team: checkout}, annotations: {kubegap/mute: "hpa-capped@2030-01-01"}}
  - apiVersion: v1
    kind: Namespace
    metadata: {name: leaving, finalizers: [example.test/hold]}
    status:
      conditions:
        - {type: NamespaceContentRemaining, status: "True", lastTransitionTime: &then "2026-01-02T03:04:05Z", reason: SomeResourcesRemain, message: "Some resources are remaining: widgets.example.test has 1 resource instances"}
        - {type: NamespaceDeletionDiscoveryFailure, status: "True", lastTransitionTime: *then, reason: DiscoveryFailed, message: "metrics.k8s.io/v1beta1: stale GroupVersion discovery"}
  - apiVersion: v1
    kind: Node
    metadata: {name: worker-1, labels: {zone: a}, annotations: {karpenter.sh/do-not-disrupt: "true"}}
    spec:
      unschedulable: true
      taints:
        - {key: ToBeDeletedByClusterAutoscaler, value: "1767323045", effect: NoSchedule}
        - {key: node.kubernetes.io/unreachable, effect: NoExecute, timeAdded: *then}
    status:
      allocatable: {cpu: 3900m, memory: 15Gi, pods: "110", example.test/gpu: "2"}
      conditions:
        - {type: Ready, status: Unknown, lastHeartbeatTime: &later "2026-01-02T04:00:00Z", lastTransitionTime: *then, reason: NodeStatusUnknown, message: Kubelet stopped posting node status.}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: web-7d4b9c8f6d-ready
      labels: &labels {app: web, app.kubernetes.io/instance: shop, app.kubernetes.io/version: 1.2.3, pod-template-hash: 7d4b9c8f6d}
      annotations: {prometheus.io/scrape: "true", checksum/config: 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b2b0b822cd15d6c15b0f00a08}
      ownerReferences: &owners
        - {apiVersion: apps/v1, kind: ReplicaSet, name: web-7d4b9c8f6d, uid: 6c1f0b52-3c0e-4d57-9d0a-0a1b2c3d4e5f, controller: true, blockOwnerDeletion: true}
    spec:
      nodeName: worker-1
      containers: &containers
        - name: web
          image: web:1.2.3
          env: [{name: MODE, value: production}, {name: PORT, value: "8080"}]
          readinessProbe: {httpGet: {path: /ready, port: 8080}}
          resources: {requests: {cpu: 100m, memory: 64Mi}}
      volumes: [{name: config, configMap: {name: web}}]
    status:
      phase: Running
      conditions:
        - {type: Initialized, status: "True", lastTransitionTime: *then}
        - {type: Ready, status: "True", lastTransitionTime: *later}
        - {type: ContainersReady, status: "True", lastTransitionTime: *later}
        - {type: PodScheduled, status: "True", lastTransitionTime: *then}
      containerStatuses:
        - {name: web, image: "web:1.2.3", imageID: "", ready: true, restartCount: 0, state: {running: {startedAt: *then}}}
  - apiVersion: v1
    kind: Pod
    metadata:
      namespace: shop
      name: crashing
      labels: *labels
      annotations: {karpenter.sh/do-not-disrupt: "true", cluster-autoscaler.kubernetes.io/safe-to-evict: "false"}
      ownerReferences: *owners
      finalizers: [example.test/hold]
    spec:
      nodeName: worker-1
      initContainers: [{name: migrate, image: "web:1.2.3"}]
      containers: *containers
      volumes: [{name: scratch, emptyDir: {}}, {name: data, persistentVolumeClaim: {claimName: data}}]
    status:
      phase: Running
      conditions: [{type: Ready, status: "False", lastTransitionTime: *then, reason: ContainersNotReady, message: "containers with unready status: [web]"}]
      initContainerStatuses:
        - {name: migrate, image: "web:1.2.3", imageID: "", ready: true, restartCount: 1, state: {terminated: {exitCode: 0, reason: Completed, finishedAt: *then}}}
      containerStatuses:
        - name: web
          image: web:1.2.3
          imageID: ""
          ready: false
          restartCount: 7
          state: {waiting: {reason: CrashLoopBackOff, message: back-off 5m0s restarting failed container}}
          lastState: {terminated: {exitCode: 137, reason: OOMKilled, startedAt: *then, finishedAt: *later}}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: unscheduled}
    spec: {containers: *containers}
    status:
      phase: Pending
      conditions: [{type: PodScheduled, status: "False", lastTransitionTime: *then, reason: Unschedulable, message: 0/3 nodes are available.}]
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: killed}
    spec:
      nodeName: worker-1
      initContainers:
        - name: tunnel
          image: tunnel:2
          restartPolicy: Always
          resources: {limits: {memory: 24Mi}}
          lifecycle: {postStart: {exec: {command: [warm]}}}
          livenessProbe: {httpGet: {path: "/live?token=x", port: admin}, initialDelaySeconds: 7, periodSeconds: 4, failureThreshold: 5}
          startupProbe: {grpc: {port: 9000}}
      containers: [{name: web, image: "web:1.2.3", readinessProbe: {tcpSocket: {port: 80}}, startupProbe: {exec: {command: [up]}}}]
    status:
      phase: Running
      initContainerStatuses:
        - {name: tunnel, image: "tunnel:2", imageID: "", ready: false, restartCount: 4, state: {running: {startedAt: *later}}, lastState: {terminated: {exitCode: 0, message: bye, startedAt: *later, finishedAt: *later}}}
      containerStatuses: [{name: web, image: "web:1.2.3", imageID: "", ready: false, started: true, restartCount: 0, state: {running: {startedAt: *then}}}]
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: creating}
    spec:
      nodeName: worker-1
      containers: *containers
      volumes:
        - {name: tuning, configMap: {name: tuning}}
        - {name: login, secret: {secretName: login}}
        - {name: spare-tuning, configMap: {name: spare, optional: true}}
        - {name: spare-login, secret: {secretName: spare, optional: true}}
    status: {containerStatuses: [{name: web, image: "web:1.2.3", imageID: "", ready: false, restartCount: 0, state: {waiting: {reason: ContainerCreating}}}]}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: awaiting-gate}
    spec: {nodeName: worker-1, containers: *containers, readinessGates: [{conditionType: example.test/registered}]}
    status: {phase: Running, conditions: [{type: ContainersReady, status: "True"}]}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: awaiting-scheduler}
    spec: {schedulerName: night-shift, containers: *containers}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: held}
    spec: {schedulingGates: [{name: example.test/budget}], containers: *containers}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: evicted}
    spec: {nodeName: worker-1, containers: *containers}
    status: {phase: Failed, reason: Evicted, message: The node was low on memory., startTime: *then}
  - apiVersion: v1
    kind: Pod
    metadata: {namespace: shop, name: done}
    spec: {nodeName: worker-1, restartPolicy: Never, containers: *containers}
    status: {phase: Succeeded}
  - apiVersion: v1
    kind: Event
    metadata: {namespace: shop, name: unhealthy}
    involvedObject: {apiVersion: v1, kind: Pod, namespace: shop, name: killed, uid: k1, fieldPath: "spec.initContainers{tunnel}"}
    type: Warning
    reason: Unhealthy
    message: "Liveness probe failed: connection refused"
    count: 12
    lastTimestamp: *later
  - apiVersion: v1
    kind: Event
    metadata: {namespace: shop, name: series}
    involvedObject: {apiVersion: apps/v1, kind: StatefulSet, namespace: shop, name: ledger}
    type: Warning
    reason: FailedCreate
    action: Create
    reportingComponent: example.test/controller
    reportingInstance: one
    eventTime: "2027-01-01T00:00:00.000000Z"
    series: {count: 3, lastObservedTime: "2027-01-01T00:05:00.000000Z"}
  - apiVersion: apps/v1
    kind: Deployment
    metadata:
      namespace: shop
      name: web
      labels: {app.kubernetes.io/managed-by: Helm}
      annotations: {deployment.kubernetes.io/revision: "2", meta.helm.sh/release-name: shop}
    spec:
      replicas: 5
      paused: true
      minReadySeconds: 10
      progressDeadlineSeconds: 300
      strategy: {rollingUpdate: {maxUnavailable: 10%, maxSurge: 2}}
      selector: &selector {matchLabels: {app: web}}
      template: &template {metadata: {labels: *labels}, spec: {containers: *containers}}
    status:
      observedGeneration: 1
      replicas: 6
      updatedReplicas: 2
      readyReplicas: 4
      availableReplicas: 3
      unavailableReplicas: 1
      conditions:
        - {type: Progressing, status: "False", lastUpdateTime: *later, lastTransitionTime: *then, reason: ProgressDeadlineExceeded, message: ReplicaSet has timed out progressing.}
        - {type: Available, status: "False", lastUpdateTime: *later, lastTransitionTime: *then, reason: MinimumReplicasUnavailable, message: Deployment does not have minimum availability.}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: parked}
    spec: {replicas: 0, selector: *selector, template: *template}
  - apiVersion: apps/v1
    kind: ReplicaSet
    metadata: {namespace: shop, name: web-7d4b9c8f6d, labels: *labels, annotations: {deployment.kubernetes.io/revision: "2"}}
    spec: {replicas: 5, minReadySeconds: 10, selector: *selector, template: *template}
    status:
      observedGeneration: 1
      replicas: 4
      fullyLabeledReplicas: 1
      readyReplicas: 3
      availableReplicas: 2
      conditions: [{type: ReplicaFailure, status: "True", lastTransitionTime: *then, reason: FailedCreate, message: "exceeded quota: pods"}]
  - apiVersion: apps/v1
    kind: StatefulSet
    metadata: {namespace: shop, name: ledger}
    spec:
      replicas: 6
      serviceName: ledger
      minReadySeconds: 10
      ordinals: {start: 1}
      podManagementPolicy: Parallel
      updateStrategy: {rollingUpdate: {partition: 2}}
      selector: *selector
      template: *template
    status: {observedGeneration: 1, replicas: 5, readyReplicas: 4, availableReplicas: 3, currentReplicas: 2, updatedReplicas: 1, currentRevision: ledger-a, updateRevision: ledger-b}
  - apiVersion: apps/v1
    kind: DaemonSet
    metadata: {namespace: shop, name: agent}
    spec: {minReadySeconds: 10, updateStrategy: {type: OnDelete}, selector: *selector, template: *template}
    status: {observedGeneration: 1, desiredNumberScheduled: 7, currentNumberScheduled: 6, numberReady: 5, numberAvailable: 4, updatedNumberScheduled: 3, numberUnavailable: 2, numberMisscheduled: 1}
  - apiVersion: batch/v1
    kind: Job
    metadata: {namespace: shop, name: report}
    spec: {template: {metadata: {labels: {app: report}}, spec: {restartPolicy: Never, containers: *containers}}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {namespace: shop, name: web}
    spec:
      minAvailable: 80%
      unhealthyPodEvictionPolicy: AlwaysAllow
      selector:
        matchLabels: {app: web}
        matchExpressions: [{key: tier, operator: NotIn, values: [b, a]}, {key: canary, operator: DoesNotExist}]
    status:
      observedGeneration: 1
      disruptionsAllowed: 1
      currentHealthy: 5
      desiredHealthy: 4
      expectedPods: 6
      disruptedPods: {crashing: *then}
      conditions: [{type: DisruptionAllowed, status: "False", observedGeneration: 1, lastTransitionTime: *then, reason: SyncFailed, message: found no controllers for pod}]
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {namespace: shop, name: everything}
    spec: {maxUnavailable: 0, selector: {}}
  - apiVersion: policy/v1
    kind: PodDisruptionBudget
    metadata: {namespace: shop, name: nothing}
    spec: {maxUnavailable: 2}
  - apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {namespace: shop, name: web, labels: {app: web}, annotations: {owner: checkout}}
    spec: {minReplicas: 2, maxReplicas: 9, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
    status:
      observedGeneration: 1
      lastScaleTime: *later
      currentReplicas: 5
      desiredReplicas: 9
      conditions:
        - {type: AbleToScale, status: "True", lastTransitionTime: *then, reason: SucceededRescale, message: the HPA controller was able to update the target scale to 9}
        - {type: ScalingActive, status: "False", lastTransitionTime: *then, reason: FailedGetResourceMetric, message: no metrics returned}
        - {type: ScalingLimited, status: "True", lastTransitionTime: *later, reason: TooManyReplicas, message: the desired replica count is more than the maximum}
  - apiVersion: v1
    kind: PersistentVolume
    metadata: {name: data, labels: {topology.kubernetes.io/zone: a__b}, annotations: {pv.kubernetes.io/provisioned-by: disk.example.test}}
    spec:
      capacity: {storage: 1Gi}
      accessModes: [ReadWriteOnce]
      storageClassName: fast
      persistentVolumeReclaimPolicy: Delete
      csi: {driver: disk.example.test, volumeHandle: one}
      nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: In, values: [a]}]}]}}
      claimRef: {namespace: shop, name: data, uid: 0e3f7a19-52b4-4c6d-8e21-5f4e3d2c1b0a}
    status: {phase: Released, message: the volume is still attached}
  - apiVersion: v1
    kind: PersistentVolumeClaim
    metadata: {namespace: shop, name: data, annotations: {volume.kubernetes.io/selected-node: worker-1}}
    spec: {accessModes: [ReadWriteOnce], storageClassName: fast, volumeName: data, resources: {requests: {storage: 1Gi}}}
    status: {phase: Bound}
  - apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: {name: attaching}
    spec: &attachment {attacher: disk.example.test, nodeName: worker-1, source: {persistentVolumeName: data}}
    status: {attached: false, attachError: {message: the disk is in another zone}}
  - apiVersion: storage.k8s.io/v1
    kind: VolumeAttachment
    metadata: {name: detaching, finalizers: [external-attacher/disk-example-test]}
    spec: *attachment
    status: {attached: true, detachError: {message: the disk is busy}}
  - apiVersion: storage.k8s.io/v1
    kind: CSINode
    metadata: {name: worker-1}
    spec: {drivers: [{name: disk.example.test, nodeID: one, allocatable: {count: 25}}, {name: files.example.test, nodeID: one}]}
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {namespace: shop, name: demanding}
    spec:
      selector: *selector
      template:
        metadata: {labels: *labels}
        spec:
          schedulerName: batch
          schedulingGates: [{name: example.test/quota}]
          terminationGracePeriodSeconds: 3600
          priority: 7
          preemptionPolicy: Never
          overhead: {cpu: 10m}
          resources: {requests: {memory: 2Gi}}
          resourceClaims: [{name: device, resourceClaimName: device}]
          initContainers:
            - {name: proxy, image: "proxy:1", restartPolicy: Always, resources: {requests: {cpu: 250m}}}
            - {name: migrate, image: "web:1.2.3", resources: {requests: {cpu: "1"}}}
          containers:
            - name: web
              image: web:1.2.3
              ports: [{containerPort: 53, hostPort: 5353, protocol: UDP, hostIP: 127.0.0.1}]
              resources: {limits: {example.test/gpu: "1"}}
          nodeSelector: {pool: gpu}
          tolerations: [{key: dedicated, operator: Equal, value: gpu, effect: NoSchedule}, {key: spot, operator: Exists}]
          affinity:
            nodeAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                nodeSelectorTerms:
                  - matchExpressions: [{key: generation, operator: Gt, values: ["4"]}]
                    matchFields: [{key: metadata.name, operator: NotIn, values: [worker-1]}]
            podAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: zone, labelSelector: *selector, namespaces: [data], namespaceSelector: {matchLabels: {team: checkout}}}
            podAntiAffinity:
              requiredDuringSchedulingIgnoredDuringExecution:
                - {topologyKey: rack, labelSelector: *selector, matchLabelKeys: [pod-template-hash], mismatchLabelKeys: [tenant]}
          topologySpreadConstraints:
            - {topologyKey: zone, maxSkew: 2, minDomains: 3, whenUnsatisfiable: DoNotSchedule, labelSelector: *selector, nodeAffinityPolicy: Ignore, nodeTaintsPolicy: Honor, matchLabelKeys: [pod-template-hash]}
  - apiVersion: v1
    kind: Service
    metadata: {namespace: shop, name: web, finalizers: [example.test/hold], ownerReferences: *owners}
    spec: {clusterIP: None, selector: {app: web}}
  - apiVersion: discovery.k8s.io/v1
    kind: EndpointSlice
    metadata:
      namespace: shop
      name: web-1
      labels: {kubernetes.io/service-name: web}
      annotations: {endpoints.kubernetes.io/last-change-trigger-time: "2026-01-05T10:00:00Z"}
    addressType: IPv4
    endpoints: [{addresses: [192.0.2.10], conditions: {ready: false, serving: true}}]
  - apiVersion: v1
    kind: Service
    metadata: {namespace: shop, name: elsewhere}
    spec: {type: ExternalName, externalName: elsewhere.test, selector: {app: web}}
