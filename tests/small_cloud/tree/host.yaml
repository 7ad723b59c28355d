heat_template_version: rocky

parameters:
  Name: {type: string}
  Domain: {type: string}

outputs:
  name: {value: {list_join: [., [{get_param: Name}, {get_param: Domain}]]}}
