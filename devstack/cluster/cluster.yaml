heat_template_version: queens

description: Boot independent DevStack machines that run Heat with this plugin.

parameters:
  count:
    type: number
    description: How many machines to boot.
    default: 1
    constraints:
      - range: {min: 1, max: 200}
  image:
    type: string
    description: An image with cloud-init, of a distribution that DevStack supports.
  flavor:
    type: string
    description: A flavor with at least 4 GB of memory.
  key_name:
    type: string
    description: The key pair to log in with.
  external_network:
    type: string
    description: The network that floating IP addresses come from.
  ssh_cidr:
    type: string
    description: The addresses that may reach the machines over SSH.
  # These three go into local.conf, which is a shell script: hence the patterns.
  plugin_repository:
    type: string
    description: A git URL of tripleo-heat-plugins that the machines can reach.
    constraints:
      - allowed_pattern: '[\w.:/@%+~-]+'
  plugin_branch:
    type: string
    description: The plugin's branch.
    default: main
    constraints:
      - allowed_pattern: '[\w./-]+'
  openstack_branch:
    type: string
    description: The branch of DevStack and of Heat.
    default: master
    constraints:
      - allowed_pattern: '[\w./-]+'

resources:
  network:
    type: network.yaml
    properties:
      external_network: {get_param: external_network}
      ssh_cidr: {get_param: ssh_cidr}

  nodes:
    type: OS::Heat::ResourceGroup
    properties:
      count: {get_param: count}
      resource_def:
        type: node.yaml
        properties:
          name:
            list_join: ['-', [{get_param: OS::stack_name}, '%index%']]
          image: {get_param: image}
          flavor: {get_param: flavor}
          key_name: {get_param: key_name}
          external_network: {get_param: external_network}
          network: {get_attr: [network, network]}
          security_group: {get_attr: [network, security_group]}
          plugin_repository: {get_param: plugin_repository}
          plugin_branch: {get_param: plugin_branch}
          openstack_branch: {get_param: openstack_branch}

outputs:
  addresses:
    description: Each machine's floating IP address.
    value: {get_attr: [nodes, address]}
