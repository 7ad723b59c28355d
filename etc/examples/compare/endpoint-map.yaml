heat_template_version: rocky

description: Where each service listens.

parameters:
  NetIpMap: {type: json}

resources:
  Keystone:
    type: Example::Service
    properties:
      Name: Keystone
      Port: 5000
      Path: /v3
      NetIpMap: {get_param: NetIpMap}

  Glance:
    type: Example::Service
    properties:
      Name: Glance
      Port: 9292
      NetIpMap: {get_param: NetIpMap}

  Nova:
    type: Example::Service
    properties:
      Name: Nova
      Port: 8774
      Path: /v2.1
      NetIpMap: {get_param: NetIpMap}

  Neutron:
    type: Example::Service
    properties:
      Name: Neutron
      Port: 9696
      NetIpMap: {get_param: NetIpMap}

outputs:
  endpoint_map:
    value:
      map_merge:
        - {get_attr: [Keystone, entries]}
        - {get_attr: [Glance, entries]}
        - {get_attr: [Nova, entries]}
        - {get_attr: [Neutron, entries]}
