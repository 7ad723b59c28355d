heat_template_version: queens

description: A routed private network that lets SSH in.

parameters:
  external_network:
    type: string
  ssh_cidr:
    type: string

resources:
  network:
    type: OS::Neutron::Net

  subnet:
    type: OS::Neutron::Subnet
    properties:
      network: {get_resource: network}
      cidr: 192.168.77.0/24

  router:
    type: OS::Neutron::Router
    properties:
      external_gateway_info:
        network: {get_param: external_network}

  interface:
    type: OS::Neutron::RouterInterface
    properties:
      router: {get_resource: router}
      subnet: {get_resource: subnet}

  security_group:
    type: OS::Neutron::SecurityGroup
    properties:
      rules:
        - protocol: tcp
          port_range_min: 22
          port_range_max: 22
          remote_ip_prefix: {get_param: ssh_cidr}

outputs:
  network:
    value: {get_resource: network}
  security_group:
    value: {get_resource: security_group}
