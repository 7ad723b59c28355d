# Adds one service. Heat 13 wants the strategies in every file that merges.
parameter_merge_strategies:
  EndpointData: merge
  ServiceNetMap: merge

parameter_defaults:
  EndpointData:
    Backup:
      Internal:
        net_param: BackupApi
        uri_suffixes: {'': /v1}
      port: 8780
  ServiceNetMap:
    BackupApiNetwork: internal_api
