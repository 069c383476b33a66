# The Gateway API. It follows the conventions, so this only puts its kinds in the role.
name: gateway-api
resources:
  - {group: gateway.networking.k8s.io, kind: BackendTLSPolicy, plural: backendtlspolicies}
  - {group: gateway.networking.k8s.io, kind: Gateway, plural: gateways}
  - {group: gateway.networking.k8s.io, kind: GatewayClass, plural: gatewayclasses}
  - {group: gateway.networking.k8s.io, kind: GRPCRoute, plural: grpcroutes}
  - {group: gateway.networking.k8s.io, kind: HTTPRoute, plural: httproutes}
  - {group: gateway.networking.k8s.io, kind: TCPRoute, plural: tcproutes}
  - {group: gateway.networking.k8s.io, kind: TLSRoute, plural: tlsroutes}
  - {group: gateway.networking.k8s.io, kind: UDPRoute, plural: udproutes}
