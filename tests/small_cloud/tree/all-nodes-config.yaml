heat_template_version: rocky

parameters:
  hosts: {type: comma_delimited_list}

resources:
  allNodesConfigValue:
    type: OS::Heat::Value
    properties:
      value:
        hosts: {get_param: hosts}
        bootstrap: {get_param: [hosts, 1]}

  allNodesConfigImpl:
    type: OS::Heat::StructuredConfig
    properties:
      group: hiera
      config: {get_attr: [allNodesConfigValue, value]}

outputs:
  config_id: {value: {get_resource: allNodesConfigImpl}}
  all_nodes_config: {value: {get_attr: [allNodesConfigValue, value]}}
