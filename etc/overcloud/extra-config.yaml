heat_template_version: rocky

description: >
  An operator's OS::TripleO::NodeExtraConfig hook. The second deployment needs
  the first, and their names sort the other way, so a lost order shows.

parameters:
  server:
    type: string
  SiteBanner:
    type: string
    default: Managed by TripleO

resources:
  WriteBannerConfig:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      inputs:
        - name: banner
      config: |
        #!/bin/sh
        printf '%s\n' "$banner" > /etc/site-banner

  WriteBanner:
    type: OS::Heat::SoftwareDeployment
    properties:
      name: WriteBanner
      server: {get_param: server}
      config: {get_resource: WriteBannerConfig}
      input_values:
        banner: {get_param: SiteBanner}

  LinkBannerConfig:
    type: OS::Heat::SoftwareConfig
    properties:
      group: script
      config: |
        #!/bin/sh
        test -s /etc/site-banner && ln -sf /etc/site-banner /etc/motd

  LinkBanner:
    type: OS::Heat::SoftwareDeployment
    depends_on: WriteBanner
    properties:
      name: LinkBanner
      server: {get_param: server}
      config: {get_resource: LinkBannerConfig}

outputs:
  deploy_stdout:
    value: {get_attr: [LinkBanner, deploy_stdout]}
