heat_template_version: queens

description: An all-nodes config for composable services, as in TripleO 10.6.2.

resources:
  AllNodes:
    type: OS::TripleO::Native::AllNodesConfig
    properties:
      StackAction: CREATE
      # Or {get_file: network_data.yaml}.
      NetworkData:
        - {name: InternalApi, name_lower: internal_api, vip: true}
        - {name: Backup, name_lower: backup, vip: true}
      cloud_name_ctlplane: cloud.ctlplane.example.com
      cloud_name_internal_api: cloud.internal.example.com
      cloud_name_backup: cloud.backup.example.com
      NetVipMap:
        ctlplane: 192.0.2.5
        internal_api: 198.51.100.5
        backup: 203.0.113.5
      enabled_services: [mysql, chrony]
      ServiceNetMap:
        mysql_network: internal_api
      controller_names: [controller-0]
      controller_ips: [192.0.2.10]
      service_ips:
        mysql_node_ips: [198.51.100.10]
      short_service_bootstrap_node:
        mysql_short_bootstrap_node_name: controller-0
      AllNodesExtraMapData:
        site_name: north

outputs:
  config_id:
    value: {get_attr: [AllNodes, config_id]}
  all_nodes:
    value: {get_attr: [AllNodes, all_nodes_config]}
