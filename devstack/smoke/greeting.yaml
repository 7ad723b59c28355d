heat_template_version: queens

parameters:
  sender:
    type: string

outputs:
  text:
    value:
      list_join: [' ', [hello from, {get_param: sender}]]
