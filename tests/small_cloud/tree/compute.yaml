heat_template_version: rocky

parameters:
  Hostname: {type: string}
  Domain: {type: string}

resources:
  Server:
    type: OS::Heat::DeployedServer
    properties:
      name: {get_param: Hostname}
      software_config_transport: POLL_SERVER_HEAT

outputs:
  server_id: {value: {get_resource: Server}}
  host: {value: {list_join: [., [{get_attr: [Server, name]}, {get_param: Domain}]]}}
