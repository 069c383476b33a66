# Karpenter. A NodeClaim deletes its Node, and stays until that has been drained and is gone.
name: karpenter
resources:
  - group: karpenter.sh
    kind: NodeClaim
    plural: nodeclaims
    when: has(self.metadata.deletionTimestamp)
    deletion:
      waitsFor: "self.?status.?nodeName.orValue('') == '' ? [] : [{'kind': 'Node', 'name': self.status.nodeName}]"
      leaks: the instance, which the cloud goes on billing until Karpenter's garbage collection finds it

  - group: karpenter.sh
    kind: NodePool
    plural: nodepools
    let:
      class: self.?spec.?template.?spec.?nodeClassRef.orValue({})
    reconcile:
      # Its Ready leaves this out, and claims that fail are deleted before they can be reported.
      failed: >-
        self.status.?conditions.orValue([]).filter(c, c.type == 'NodeRegistrationHealthy' && c.status == 'False')[?0]
      mirrors: class

  - {group: karpenter.azure.com, kind: AKSNodeClass, plural: aksnodeclasses}
  - {group: karpenter.k8s.aws, kind: EC2NodeClass, plural: ec2nodeclasses}
