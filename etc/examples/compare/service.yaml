heat_template_version: rocky

description: The public and internal endpoints of one service.

parameters:
  Name: {type: string}
  Port: {type: number}
  Path: {type: string, default: ''}
  NetIpMap: {type: json}
  PublicProtocol:
    type: string
    default: https
    constraints:
      - allowed_values: [http, https]

resources:
  Public:
    type: Example::Endpoint
    properties:
      Name: {list_join: ['', [{get_param: Name}, Public]]}
      Protocol: {get_param: PublicProtocol}
      Host: {get_param: [NetIpMap, external]}
      Port: {get_param: Port}
      Path: {get_param: Path}

  Internal:
    type: Example::Endpoint
    properties:
      Name: {list_join: ['', [{get_param: Name}, Internal]]}
      Protocol: http
      Host: {get_param: [NetIpMap, internal_api]}
      Port: {get_param: Port}
      Path: {get_param: Path}

outputs:
  entries:
    value:
      map_merge:
        - {get_attr: [Public, entry]}
        - {get_attr: [Internal, entry]}
