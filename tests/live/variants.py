"""Two sets of parameter_defaults that differ in every part of the small cloud."""

FIRST = {"CloudName": "cloud.example", "Workers": 1, "ComputeCount": 1}
SECOND = {"CloudName": "other.example", "Workers": 2, "ComputeCount": 2}


def variant_of(cloud):
    return SECOND if cloud.defaults["CloudName"] == SECOND["CloudName"] else FIRST


def change_variant(cloud):
    cloud.defaults.update(FIRST if variant_of(cloud) is SECOND else SECOND)
    return cloud
