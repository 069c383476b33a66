# Percona Operator for MySQL. Up to 0.7 it silently clamps an unsafe size, up to 0.11 it reports an error, and later
# CRDs reject the write.
name: percona-mysql
resources:
  - group: ps.percona.com
    kind: PerconaServerMySQL
    plural: perconaservermysqls
    let:
      name: self.metadata.name
      paused: self.spec.?pause.orValue(false)
      async: self.spec.?mysql.?clusterType.orValue('') == 'async'
      # Up to 0.3 the proxies are directly under spec.
      proxy: self.spec.?proxy.orValue(self.spec)
      flags: self.spec.?unsafeFlags.orValue({})
      allowAll: self.spec.?allowUnsafeConfigurations.orValue(false)
      oneFlag: >-
        has(self.spec.allowUnsafeConfigurations) || self.spec.?crVersion.orValue('').matches('^0[.][0-7][.]')
      alpha: self.apiVersion.endsWith('/v1alpha1')
    replicas:
      paused: paused
      error: >-
        self.status.?state.orValue('') != 'error' ? null :
        self.status.?conditions.orValue([]).filter(c, c.?reason.orValue('') == 'ErrorReconcile' && c.?status.orValue('') != 'False')[?0]
        .orValue({'message': 'its state is error'})
      components:
        - name: mysql
          desired: "paused ? 0 : self.spec.?mysql.?size"
          field: "'spec.mysql.size'"
          applied: self.status.?mysql.?size.orValue(0)
          current: self.status.?mysql.?size.orValue(0)
          ready: self.status.?mysql.?ready.orValue(0)
          workloads: name + '-mysql'
          unsafeSize:
            when: >-
              !allowAll && !flags.?mysqlSize.orValue(false) &&
              (async ? !oneFlag && desired < (alpha ? 2 : 3) : desired < 3 || desired > (alpha ? 9 : 7) || desired % 2 == 0)
            safe: 3, 5 or 7
            flag: "oneFlag ? 'spec.allowUnsafeConfigurations' : 'spec.unsafeFlags.mysqlSize'"
            risk: >-
              One lost member stops writes or loses data. Where the flag is allowUnsafeConfigurations,
              it lifts the limits of every other component too.
        - name: haproxy
          when: proxy.?haproxy.?enabled.orValue(false) || (async && oneFlag && !allowAll && has(proxy.haproxy))
          desired: "paused ? 0 : proxy.haproxy.?size"
          field: "has(self.spec.proxy) ? 'spec.proxy.haproxy.size' : 'spec.haproxy.size'"
          applied: self.status.?haproxy.?size.orValue(0)
          current: self.status.?haproxy.?size.orValue(0)
          ready: self.status.?haproxy.?ready.orValue(0)
          workloads: name + '-haproxy'
          unsafeSize: &proxy-limit
            when: alpha && desired < 2 && !allowAll && !flags.?proxySize.orValue(false)
            safe: at least 2
            flag: "oneFlag ? 'spec.allowUnsafeConfigurations' : 'spec.unsafeFlags.proxySize'"
            risk: >-
              A single proxy cuts every client off whenever it restarts. Where the flag is
              allowUnsafeConfigurations, it lifts the limits that protect MySQL's quorum too.
        - name: router
          when: "!async && proxy.?router.?enabled.orValue(false)"
          desired: "paused ? 0 : proxy.router.?size"
          field: "has(self.spec.proxy) ? 'spec.proxy.router.size' : 'spec.router.size'"
          applied: self.status.?router.?size.orValue(0)
          current: self.status.?router.?size.orValue(0)
          ready: self.status.?router.?ready.orValue(0)
          workloads: name + '-router'
          unsafeSize: *proxy-limit
        - name: orchestrator
          # Asynchronous replication needs it, whatever `enabled` says.
          when: >-
            async && has(self.spec.orchestrator) &&
            (self.spec.orchestrator.?enabled.orValue(false) || !(allowAll || flags.?orchestrator.orValue(false)))
          desired: "paused ? 0 : self.spec.orchestrator.?size"
          field: "'spec.orchestrator.size'"
          applied: self.status.?orchestrator.?size.orValue(0)
          current: self.status.?orchestrator.?size.orValue(0)
          ready: self.status.?orchestrator.?ready.orValue(0)
          workloads: name + '-orc'
          unsafeSize:
            when: (desired < 3 || desired % 2 == 0) && !allowAll && !flags.?orchestratorSize.orValue(false)
            safe: an odd number from 3
            flag: "oneFlag ? 'spec.allowUnsafeConfigurations' : 'spec.unsafeFlags.orchestratorSize'"
            risk: The orchestrators lose their quorum, and a failed primary is then not replaced.
