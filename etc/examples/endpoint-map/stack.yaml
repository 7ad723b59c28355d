heat_template_version: rocky

description: >
  Uses the endpoint map as TripleO's overcloud.yaml does: through the type
  OS::TripleO::EndpointMap, with no table and no EndpointMap among the
  properties. registry.yaml makes that type the native one.

parameters:
  CloudName:
    type: string
    default: cloud.example.com

resources:
  EndpointMap:
    type: OS::TripleO::EndpointMap
    properties:
      CloudEndpoints:
        external: {get_param: CloudName}

outputs:
  EndpointMap:
    value: {get_attr: [EndpointMap, endpoint_map]}
