heat_template_version: queens

description: Merge the settings of two roles' services.

resources:
  Settings:
    type: OS::TripleO::Native::ServiceConfigSettings
    properties:
      GlobalConfigExtraMapData:
        region: north
      # In TripleO, role_data is {get_attr: [ControllerServiceChain, role_data]}.
      Roles:
        - name: Controller
          role_data:
            service_names: [mysql]
            config_settings:
              mysql::max_connections: 4096
            global_config_settings:
              database_port: 3306
        - name: Compute
          role_data:
            service_names: [nova]
            config_settings:
              nova::virt_type: kvm
            # These go to whichever roles run mysql.
            service_config_settings:
              mysql:
                mysql::databases: [nova]

outputs:
  controller:
    value: {get_attr: [Settings, config_settings, Controller]}
  compute:
    value: {get_attr: [Settings, config_settings, Compute]}
