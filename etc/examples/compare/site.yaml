heat_template_version: rocky

description: >
  A small site in TripleO's manner: an endpoint map with a nested stack for
  each service, and an all-nodes config that is deployed to two servers.

parameters:
  VirtualIps:
    type: json
    default: {external: 203.0.113.10, internal_api: 192.0.2.10}
  Nodes:
    type: json
    default: {control-0: 192.0.2.21, compute-0: 192.0.2.31}
  DatabasePassword:
    type: string
    hidden: true
    default: only-an-example

resources:
  EndpointMap:
    type: OS::TripleO::EndpointMap
    properties:
      NetIpMap: {get_param: VirtualIps}

  allNodesConfig:
    type: OS::TripleO::AllNodes::SoftwareConfig
    properties:
      nodes: {get_param: Nodes}
      endpoints: {get_attr: [EndpointMap, endpoint_map]}
      DatabasePassword: {get_param: DatabasePassword}

  Control:
    type: OS::Heat::DeployedServer
    properties: {name: control-0, software_config_transport: POLL_SERVER_HEAT}

  Compute:
    type: OS::Heat::DeployedServer
    properties: {name: compute-0, software_config_transport: POLL_SERVER_HEAT}

  AllNodesDeployment:
    type: OS::Heat::StructuredDeploymentGroup
    properties:
      name: AllNodesDeployment
      config: {get_attr: [allNodesConfig, config_id]}
      servers:
        control-0: {get_resource: Control}
        compute-0: {get_resource: Compute}
      input_values:
        bootstrap_node: control-0
      signal_transport: NO_SIGNAL

outputs:
  EndpointMap:
    value: {get_attr: [EndpointMap, endpoint_map]}
  AllNodesConfig:
    value: {get_attr: [allNodesConfig, config_id]}
  HostsEntries:
    value: {get_attr: [allNodesConfig, hosts_entries]}
