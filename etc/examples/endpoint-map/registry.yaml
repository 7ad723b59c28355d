resource_registry:
  OS::TripleO::EndpointMap: OS::TripleO::Native::EndpointMap
  # No template uses this type. The line makes the client upload the file.
  OS::TripleO::EndpointMap::Parameters: parameters.yaml

# Lets a later file add a service, as vendor.yaml does.
parameter_merge_strategies:
  EndpointData: merge
  ServiceNetMap: merge

parameter_defaults:
  EndpointData:
    Keystone:
      Public: {net_param: Public}
      Internal: {net_param: KeystoneApi}
      port: 5000
    Heat:
      Public:
        net_param: Public
        uri_suffixes: {'': '/v1/%(tenant_id)s'}
      port: 8004
  ServiceNetMap:
    PublicNetwork: external
    KeystoneApiNetwork: internal_api
  NetIpMap:
    external: 203.0.113.10
    external_uri: 203.0.113.10
    internal_api: 'fd00::5'
    internal_api_uri: '[fd00::5]'
