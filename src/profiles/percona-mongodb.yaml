# Percona Operator for MongoDB. Below crVersion 1.16 it clamps an unsafe size, and from there it reports an error.
name: percona-mongodb
resources:
  - group: psmdb.percona.com
    kind: PerconaServerMongoDB
    plural: perconaservermongodbs
    let:
      name: self.metadata.name
      paused: self.spec.?pause.orValue(false)
      oneFlag: self.spec.?crVersion.orValue('').matches('^1[.]([0-9]|1[0-5])[.]')
      allowAll: self.spec.?allowUnsafeConfigurations.orValue(false)
      sharded: self.spec.?sharding.?enabled.orValue(false)
      # A restore deletes them for as long as it takes, and nothing on this resource says that one is running.
      routersAreAway: >-
        !paused && self.?status.?state.orValue('') != 'error' && self.?status.?mongos.?size.orValue(0) == 0
      # The config servers are a replica set like the others, under a fixed name.
      named: >-
        self.spec.?replsets.orValue([]).map(set, {'name': set.?name.orValue('rs0'), 'spec': set}) +
        (sharded ? [{'name': 'cfg', 'spec': self.spec.sharding.?configsvrReplSet.orValue({})}] : [])
      # Each kind of extra member has a StatefulSet of its own, and the status counts them all together.
      suffixes: "{'arbiter': '-arbiter', 'nonvoting': '-nv', 'hidden': '-hidden'}"
      sets: >-
        named.map(set, {'name': set.name, 'spec': set.spec,
          'extras': ['arbiter', 'nonvoting', 'hidden'].filter(extra, set.spec[?extra].?enabled.orValue(false))})
    replicas:
      observedGeneration: self.status.?observedGeneration
      paused: paused
      error: >-
        self.status.?state.orValue('') != 'error' ? null :
        self.status.?conditions.orValue([]).filter(c, c.?reason.orValue('') == 'ErrorReconcile').reverse()[?0]
        .orValue({'message': self.status.?message.orValue('its state is error')})
      components:
        - each: sets
          nameFrom: item.name
          when: has(item.spec.size)
          desired: "paused ? 0 : item.spec.size + item.extras.map(extra, item.spec[extra].?size.orValue(0)).sum()"
          field: "item.name == 'cfg' ? 'spec.sharding.configsvrReplSet.size' : 'spec.replsets[name=' + item.name + '].size'"
          applied: self.status.?replsets[?item.name].?size.orValue(0)
          current: self.status.?replsets[?item.name].?size.orValue(0)
          ready: self.status.?replsets[?item.name].?ready.orValue(0)
          workloads: ([''] + item.extras.map(extra, suffixes[extra])).map(suffix, name + '-' + item.name + suffix)
          unsafeSize:
            when: >-
              !allowAll && (oneFlag || !self.spec.?unsafeFlags.?replsetSize.orValue(false)) &&
              ('arbiter' in item.extras
                ? item.spec.size < 4 || item.spec.size % 2 == 1 || item.spec.arbiter.?size.orValue(0) != 1
                : item.spec.size < 3 || item.spec.size % 2 == 0)
            safe: an odd number from 3, or an even number from 4 beside one arbiter
            flag: "oneFlag ? 'spec.allowUnsafeConfigurations' : 'spec.unsafeFlags.replsetSize'"
            risk: >-
              One lost member leaves the set with no majority, and so with no primary. Where the flag
              is allowUnsafeConfigurations, it lifts every other safety check too.
        - name: mongos
          when: sharded
          desired: "paused ? 0 : self.spec.sharding.?mongos.?size"
          field: "'spec.sharding.mongos.size'"
          current: "routersAreAway ? null : self.status.?mongos.?size.orValue(0)"
          ready: "routersAreAway ? null : self.status.?mongos.?ready.orValue(0)"
          workloads: name + '-mongos'
          unsafeSize:
            when: oneFlag && desired < 2 && !allowAll
            safe: at least 2
            flag: "'spec.allowUnsafeConfigurations'"
            risk: >-
              A single router cuts every client off whenever it restarts. The flag lifts the limits
              that protect each replica set's majority too.
