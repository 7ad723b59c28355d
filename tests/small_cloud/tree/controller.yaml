heat_template_version: rocky

parameters:
  Journal: {type: string}
  Hostname: {type: string}
  Settings: {type: json, hidden: true}

resources:
  Server:
    type: Test::Real
    properties:
      name: {get_param: Hostname}
      journal: {get_param: Journal}
      value: {get_param: Settings}

  Host:
    type: host.yaml
    properties:
      Name: {get_param: Hostname}
      Domain: ctlplane

  # A wrong or missing name from the data-only stack would replace this port.
  Port:
    type: Test::Real
    properties:
      name: {get_attr: [Host, name]}
      journal: {get_param: Journal}

outputs:
  server_id: {value: {get_resource: Server}}
  host: {value: {get_attr: [Host, name]}}
