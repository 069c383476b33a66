# Gloo Edge. Its state may be a number: 2 is Rejected and 3 is Warning, in solo-kit's api/v1/status.proto.
name: gloo
resources:
  - group: gateway.solo.io
    kind: Gateway
    plural: gateways
    let: &reports
      reports: "[self.?status.orValue({})] + self.?status.?statuses.orValue({}).map(key, self.status.statuses[key])"
    reconcile: &numbered
      failed: >-
        reports.filter(r, r.?state.orValue(0) == 2)
          .map(r, {'type': 'state', 'status': 'Rejected', 'message': r.?reason.orValue('')})[?0]
      notReady: >-
        reports.filter(r, r.?state.orValue(0) == 3)
          .map(r, {'type': 'state', 'status': 'Warning', 'message': r.?reason.orValue('')})[?0]
  - {group: gateway.solo.io, kind: MatchableHttpGateway, plural: httpgateways, let: *reports, reconcile: *numbered}
  - {group: gateway.solo.io, kind: RouteOption, plural: routeoptions, let: *reports, reconcile: *numbered}
  - {group: gateway.solo.io, kind: RouteTable, plural: routetables, let: *reports, reconcile: *numbered}
  - {group: gateway.solo.io, kind: VirtualHostOption, plural: virtualhostoptions, let: *reports, reconcile: *numbered}
  - {group: gateway.solo.io, kind: VirtualService, plural: virtualservices, let: *reports, reconcile: *numbered}
  - {group: gloo.solo.io, kind: Proxy, plural: proxies, let: *reports, reconcile: *numbered}
  - {group: gloo.solo.io, kind: Settings, plural: settings, let: *reports, reconcile: *numbered}
  - {group: gloo.solo.io, kind: Upstream, plural: upstreams, let: *reports, reconcile: *numbered}
  - {group: gloo.solo.io, kind: UpstreamGroup, plural: upstreamgroups, let: *reports, reconcile: *numbered}
