resource_registry:
  OS::TripleO::EndpointMap: endpoint-map.yaml
  OS::TripleO::AllNodes::SoftwareConfig: all-nodes-config.yaml
  Example::Service: service.yaml
  Example::Endpoint: endpoint.yaml
