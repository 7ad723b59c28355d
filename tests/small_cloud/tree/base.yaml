heat_template_version: rocky

parameters:
  Password: {type: string, hidden: true}
  # Only parameter_defaults reach these. No workers is an error at run time.
  Workers: {type: number, default: 1}
  Filler: {type: string, default: ''}

resources:
  Settings:
    type: OS::Heat::Value
    properties:
      value:
        edition: 0
        script: {get_file: script.txt}
        password: {get_param: Password}
        filler: {get_param: Filler}
        workers: {get_param: Workers}

  Share:
    type: OS::Heat::Value
    properties:
      value:
        yaql:
          expression: switch($.data = null => 0, true => 720720 / $.data.workers)
          data: {get_attr: [Settings, value]}

outputs:
  settings:
    value:
      map_merge:
        - {get_attr: [Settings, value]}
        - share: {get_attr: [Share, value]}
