heat_template_version: rocky

parameters:
  Journal: {type: string}
  EndpointMap: {type: json}
  Token: {type: string, hidden: true}
  Password: {type: string, hidden: true}

resources:
  Base:
    type: base.yaml
    properties:
      Password: {get_param: Password}

outputs:
  role_data:
    value:
      url: {get_param: [EndpointMap, Public]}
      token: {get_param: Token}
      base: {get_attr: [Base, settings]}
