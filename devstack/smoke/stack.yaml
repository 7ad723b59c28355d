heat_template_version: queens

description: Uses one named type and one data-only nested stack.

resources:
  Settings:
    type: OS::TripleO::Native::ServiceConfigSettings
    properties:
      Roles:
        - name: Controller
          role_data:
            config_settings: {sender: Controller}

  Greeting:
    type: greeting.yaml
    properties:
      sender: {get_attr: [Settings, config_settings, Controller, sender]}

outputs:
  answer:
    value: {get_attr: [Greeting, text]}
