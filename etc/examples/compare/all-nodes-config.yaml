heat_template_version: rocky

description: What every node must know about the others.

parameters:
  nodes: {type: json}
  endpoints: {type: json}
  DatabasePassword: {type: string, hidden: true}

resources:
  Hosts:
    type: OS::Heat::Value
    properties:
      value:
        yaql:
          expression: $.data.items().orderBy($[0]).select($[1] + ' ' + $[0])
          data: {get_param: nodes}

  Config:
    type: OS::Heat::StructuredConfig
    properties:
      group: hiera
      config:
        hosts: {get_attr: [Hosts, value]}
        bootstrap_node: {get_input: bootstrap_node}
        identity_url: {get_param: [endpoints, KeystoneInternal, uri]}
        database_password: {get_param: DatabasePassword}

outputs:
  config_id:
    value: {get_resource: Config}
  hosts_entries:
    value: {get_attr: [Hosts, value]}
