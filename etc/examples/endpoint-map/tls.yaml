# EndpointMap replaces every default record, so it lists every key.
parameter_defaults:
  CloudName: secure.example.com
  EndpointMap:
    HeatPublic: {protocol: https, port: '13004', host: CLOUDNAME}
    KeystoneInternal: {protocol: http, port: '5000', host: IP_ADDRESS}
    KeystonePublic: {protocol: https, port: '13000', host: CLOUDNAME}
