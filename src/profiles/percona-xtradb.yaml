# Percona Operator for XtraDB Cluster. Below crVersion 1.15 it clamps an unsafe size, and from there it reports an error.
name: percona-xtradb
resources:
  - group: pxc.percona.com
    kind: PerconaXtraDBCluster
    plural: perconaxtradbclusters
    let:
      name: self.metadata.name
      paused: self.spec.?pause.orValue(false)
      oneFlag: self.spec.?crVersion.orValue('').matches('^1[.]([0-9]|1[0-4])[.]')
      flags: "oneFlag ? {} : self.spec.?unsafeFlags.orValue({})"
      allowAll: self.spec.?allowUnsafeConfigurations.orValue(false)
    replicas:
      # While it resizes volumes, it stops short of recording the generation.
      observedGeneration: >-
        'percona.com/pvc-resize-in-progress' in self.metadata.?annotations.orValue({}) ?
        optional.none() : self.status.?observedGeneration
      paused: paused
      error: >-
        self.status.?state.orValue('') != 'error' ? null :
        self.status.?conditions.orValue([]).filter(c, c.?reason.orValue('') == 'ErrorReconcile').reverse()[?0]
        .orValue({'message': self.status.?message.orValue(['its state is error']).join('; ')})
      components:
        - name: pxc
          desired: "paused ? 0 : self.spec.?pxc.?size"
          field: "'spec.pxc.size'"
          applied: self.status.?pxc.?size.orValue(0)
          current: self.status.?pxc.?size.orValue(0)
          ready: self.status.?pxc.?ready.orValue(0)
          workloads: name + '-pxc'
          unsafeSize:
            when: "!(desired in [3, 5]) && !allowAll && !flags.?pxcSize.orValue(false)"
            safe: 3 or 5
            flag: "oneFlag ? 'spec.allowUnsafeConfigurations' : 'spec.unsafeFlags.pxcSize'"
            risk: >-
              One lost member costs the cluster its quorum, which stops reads and writes. Where the
              flag is allowUnsafeConfigurations, it lifts every other safety check too.
        - each: "['haproxy', 'proxysql']"
          nameFrom: item
          when: self.spec[?item].?enabled.orValue(false)
          desired: "paused ? 0 : self.spec[item].?size"
          field: "'spec.' + item + '.size'"
          applied: self.status[?item].?size.orValue(0)
          current: self.status[?item].?size.orValue(0)
          ready: self.status[?item].?ready.orValue(0)
          workloads: name + '-' + item
          unsafeSize:
            when: desired < 2 && !allowAll && !flags.?proxySize.orValue(false)
            safe: at least 2
            flag: "oneFlag ? 'spec.allowUnsafeConfigurations' : 'spec.unsafeFlags.proxySize'"
            risk: >-
              A single proxy cuts every client off whenever it restarts. Where the flag is
              allowUnsafeConfigurations, it lifts the limits that protect the cluster's quorum too.
