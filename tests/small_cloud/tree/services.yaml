heat_template_version: rocky

parameters:
  Services: {type: comma_delimited_list}
  EndpointMap: {type: json}
  Token: {type: string, hidden: true}
  Password: {type: string, hidden: true}

resources:
  Chain:
    type: OS::Heat::ResourceChain
    properties:
      resources: {get_param: Services}
      concurrent: true
      resource_properties:
        EndpointMap: {get_param: EndpointMap}
        Token: {get_param: Token}
        Password: {get_param: Password}

outputs:
  role_data:
    value:
      map_merge:
        yaql:
          expression: coalesce($.data, []).where($ != null)
          data: {get_attr: [Chain, role_data]}
