heat_template_version: rocky
description: >
  An overcloud in small. Whatever may fail has everything else either before
  or after it, so a failed action always stops at the same point.

parameters:
  Journal: {type: string}
  CloudName: {type: string}
  ComputeCount: {type: number}
  ComputeRemovalPolicies: {type: json, default: []}
  ComputeRemovalPoliciesMode: {type: string, default: append}
  Password: {type: string, hidden: true}
  MidwayFails: {type: boolean, default: false}
  MidwayGate: {type: string, default: ''}
  InventoryFails: {type: boolean, default: false}

resources:
  Token:
    type: OS::Heat::RandomString

  Vip:
    type: Test::Real
    properties: {name: vip, journal: {get_param: Journal}}

  EndpointMap:
    type: OS::TripleO::EndpointMap
    properties:
      CloudName: {get_param: CloudName}
      Address: {get_attr: [Vip, address]}

  Services:
    type: OS::TripleO::Services
    properties:
      Services:
        - OS::TripleO::Services::Api
        - OS::TripleO::Services::Optional
      EndpointMap: {get_attr: [EndpointMap, endpoint_map]}
      Token: {get_attr: [Token, value]}
      Password: {get_param: Password}

  Midway:
    type: Test::Real
    depends_on: Services
    properties:
      name: midway
      journal: {get_param: Journal}
      value: {get_attr: [EndpointMap, endpoint_map]}
      fail: {get_param: MidwayFails}
      gate: {get_param: MidwayGate}

  Controller:
    type: OS::Heat::ResourceGroup
    depends_on: Midway
    properties:
      count: 1
      resource_def:
        type: OS::TripleO::Controller
        properties:
          Hostname: controller-%index%
          Settings: {get_attr: [Services, role_data]}

  Compute:
    type: OS::Heat::ResourceGroup
    depends_on: Midway
    properties:
      count: {get_param: ComputeCount}
      removal_policies: {get_param: ComputeRemovalPolicies}
      removal_policies_mode: {get_param: ComputeRemovalPoliciesMode}
      resource_def:
        type: OS::TripleO::Compute
        properties:
          Hostname: compute-%index%
          Domain: {get_param: CloudName}

  allNodesConfig:
    type: OS::TripleO::AllNodes::SoftwareConfig
    properties:
      hosts:
        list_concat:
          - {get_attr: [Controller, host]}
          - {get_attr: [Compute, host]}

  AllNodesDeployment:
    type: OS::Heat::StructuredDeployment
    properties:
      name: AllNodesDeployment
      signal_transport: NO_SIGNAL
      config: {get_attr: [allNodesConfig, config_id]}
      # As in config-download, a placeholder: no node polls for it.
      server: {get_resource: Vip}

  Inventory:
    type: Test::Real
    depends_on: AllNodesDeployment
    properties:
      name: inventory
      journal: {get_param: Journal}
      fail: {get_param: InventoryFails}
      value:
        hosts: {get_attr: [allNodesConfig, all_nodes_config]}
        ids: {get_attr: [Compute, attributes, server_id]}

outputs:
  Token: {value: {get_attr: [Token, value]}}
  EndpointMap: {value: {get_attr: [EndpointMap, endpoint_map]}}
  RoleData: {value: {get_attr: [Services, role_data]}}
  AllNodes: {value: {get_attr: [allNodesConfig, all_nodes_config]}}
  ConfigId: {value: {get_attr: [allNodesConfig, config_id]}}
  NodeIds: {value: {get_attr: [Compute, attributes, server_id]}}
  ComputeHosts: {value: {get_attr: [Compute, host]}}
  Removed: {value: {get_attr: [Compute, removed_rsrc_list]}}
