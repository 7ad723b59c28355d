heat_template_version: rocky

description: >
  Never becomes a stack. Heat drops a parameter default that no uploaded
  template declares, and ignores its merge strategy, so this declares the ones
  that OS::TripleO::Native::EndpointMap reads. For data with a vip_param, add
  each *VirtualIP that comes from parameter_defaults.

parameters:
  EndpointData: {type: json, default: {}}
  EndpointMap: {type: json, default: {}}
  NetIpMap: {type: json, default: {}}
  ServiceNetMap: {type: json, default: {}}
  CloudEndpoints: {type: json, default: {}}
  CloudName: {type: string, default: overcloud}
