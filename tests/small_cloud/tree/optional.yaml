heat_template_version: rocky

parameters:
  EndpointMap: {type: json}
  Token: {type: string, hidden: true}
  Password: {type: string, hidden: true}

outputs:
  role_data:
    value:
      optional_url: {get_param: [EndpointMap, Internal]}
