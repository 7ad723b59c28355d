resource_registry:
  OS::TripleO::EndpointMap: endpoint-map.yaml
  OS::TripleO::Services: services.yaml
  OS::TripleO::Services::Api: api.yaml
  OS::TripleO::Services::Optional: OS::Heat::None
  OS::TripleO::Controller: controller.yaml
  OS::TripleO::Compute: compute.yaml
  OS::TripleO::AllNodes::SoftwareConfig: all-nodes-config.yaml
