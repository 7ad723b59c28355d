heat_template_version: rocky

description: One endpoint of one service.

parameters:
  Name: {type: string}
  Protocol: {type: string}
  Host: {type: string}
  Port: {type: number}
  Path: {type: string}

outputs:
  entry:
    value:
      map_replace:
        - NAME:
            protocol: {get_param: Protocol}
            host: {get_param: Host}
            port: {get_param: Port}
            uri:
              make_url:
                scheme: {get_param: Protocol}
                host: {get_param: Host}
                port: {get_param: Port}
                path: {get_param: Path}
        - keys: {NAME: {get_param: Name}}
