heat_template_version: queens

description: One machine that runs stack.sh on its first boot.

parameters:
  name: {type: string}
  image: {type: string}
  flavor: {type: string}
  key_name: {type: string}
  external_network: {type: string}
  network: {type: string}
  security_group: {type: string}
  plugin_repository: {type: string}
  plugin_branch: {type: string}
  openstack_branch: {type: string}

resources:
  password:
    type: OS::Heat::RandomString

  first_boot:
    type: OS::Heat::CloudConfig
    properties:
      cloud_config:
        packages: [git]
        write_files:
          - path: /root/local.conf
            permissions: '0600'
            content:
              str_replace:
                template: {get_file: ../local.conf}
                params:
                  change-me: {get_attr: [password, value]}
                  file:///path/to/tripleo-heat-plugins main:
                    list_join:
                      - ' '
                      - [{get_param: plugin_repository}, {get_param: plugin_branch}]
                  openstack/heat master:
                    list_join: [' ', [openstack/heat, {get_param: openstack_branch}]]
        runcmd:
          - - git
            - clone
            - --branch
            - {get_param: openstack_branch}
            - https://opendev.org/openstack/devstack
            - /opt/devstack
          - [/opt/devstack/tools/create-stack-user.sh]
          - [mv, /root/local.conf, /opt/devstack/local.conf]
          - [chown, --recursive, 'stack:', /opt/devstack]
          - [sudo, --login, --user, stack, /opt/devstack/stack.sh]

  port:
    type: OS::Neutron::Port
    properties:
      network: {get_param: network}
      security_groups: [{get_param: security_group}]

  floating_ip:
    type: OS::Neutron::FloatingIP
    properties:
      floating_network: {get_param: external_network}
      port_id: {get_resource: port}

  server:
    type: OS::Nova::Server
    properties:
      name: {get_param: name}
      image: {get_param: image}
      flavor: {get_param: flavor}
      key_name: {get_param: key_name}
      networks:
        - port: {get_resource: port}
      user_data_format: RAW
      user_data: {get_resource: first_boot}

outputs:
  address:
    value: {get_attr: [floating_ip, floating_ip_address]}
