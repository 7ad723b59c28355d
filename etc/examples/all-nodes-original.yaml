heat_template_version: queens

description: An all-nodes config from lists of hosts, as in TripleO 0.8.3.

resources:
  AllNodes:
    type: OS::TripleO::Native::AllNodesConfig
    properties:
      ConfigVariant: puppet
      controller_names: [controller-0, controller-1]
      controller_hosts:
        - 192.0.2.10 controller-0
        - 192.0.2.11 controller-1
      compute_hosts:
        - 192.0.2.20 compute-0

outputs:
  config_id:
    value: {get_attr: [AllNodes, config_id]}
