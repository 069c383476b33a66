# Generated. `KUBEGAP_UPDATE=1 cargo test --lib generated_files` writes it.
clusterScoped:
  "":
  - namespaces
  - nodes
  - persistentvolumes
  apiextensions.k8s.io:
  - customresourcedefinitions
  apiregistration.k8s.io:
  - apiservices
namespaced:
  "":
  - events
  - persistentvolumeclaims
  - pods
  - services
  apps:
  - daemonsets
  - deployments
  - replicasets
  - statefulsets
  autoscaling:
  - horizontalpodautoscalers
  batch:
  - jobs
  policy:
  - poddisruptionbudgets
profiles:
  argo-rollouts:
    argoproj.io:
    - rollouts
  cloudnative-pg:
    policy:
    - poddisruptionbudgets
    postgresql.cnpg.io:
    - clusters
  eck:
    elasticsearch.k8s.elastic.co:
    - elasticsearches
    policy:
    - poddisruptionbudgets
  flagger:
    flagger.app:
    - canaries
  hive:
    hive.openshift.io:
    - clusterdeployments
    - clusterpools
  keda:
    keda.sh:
    - scaledobjects
  kubevirt:
    kubevirt.io:
    - virtualmachineinstances
    policy:
    - poddisruptionbudgets
  longhorn:
    policy:
    - poddisruptionbudgets
  percona-mongodb:
    psmdb.percona.com:
    - perconaservermongodbs
  percona-mysql:
    ps.percona.com:
    - perconaservermysqls
  percona-xtradb:
    pxc.percona.com:
    - perconaxtradbclusters
  prometheus-operator:
    monitoring.coreos.com:
    - alertmanagers
    - prometheuses
  rabbitmq:
    rabbitmq.com:
    - rabbitmqclusters
  rook:
    policy:
    - poddisruptionbudgets
  strimzi:
    core.strimzi.io:
    - strimzipodsets
    kafka.strimzi.io:
    - kafkanodepools
    - kafkas
  zalando-postgres:
    policy:
    - poddisruptionbudgets
