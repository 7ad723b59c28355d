heat_template_version: rocky

parameters:
  CloudName: {type: string}
  Address: {type: string}

outputs:
  endpoint_map:
    value:
      Public: {make_url: {scheme: https, host: {get_param: CloudName}, port: 13000}}
      Internal: {make_url: {scheme: http, host: {get_param: Address}, port: 5000}}
