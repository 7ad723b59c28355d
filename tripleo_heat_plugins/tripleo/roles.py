"""Choose an overcloud's roles, starting from a release's roles_data.yaml."""

from typing import Any, Dict, List

Role = Dict[str, Any]

CUSTOM_ROLE = "Gateway"

_SERVICE = "OS::TripleO::Services::"
_BASE_SERVICES = ("Kernel", "Timezone")
_FEW_SERVICES = (*_BASE_SERVICES, "Keystone", "Memcached", "NovaLibvirtGuests")
_CUSTOM_SERVICES = (*_BASE_SERVICES, "HAproxy", "Memcached", "Sshd")


def _like(model: Role, name: str) -> Role:
    # Only the original roles may use the deprecated parameter names.
    role = {key: value for key, value in model.items() if "deprecated" not in key}
    role.update(name=name, HostnameFormatDefault=f"%stackname%-{name.lower()}-%index%")
    return role


def choose(
    defaults: List[Role], count: int, custom: bool, few_services: bool
) -> List[Role]:
    """Return ``count`` roles: the release's own, then copies of Compute."""
    compute = next(role for role in defaults if role["name"] == "Compute")
    roles = defaults[:count]
    roles += [_like(compute, f"Edge{n + 1}") for n in range(count - len(roles))]
    if few_services:
        wanted = {_SERVICE + name for name in _FEW_SERVICES}
        roles = [
            dict(role, ServicesDefault=sorted(wanted & set(role["ServicesDefault"])))
            for role in roles
        ]
    if custom:
        role = _like(compute, CUSTOM_ROLE)
        role.update(
            tags=[],
            networks={**compute["networks"], "External": {"subnet": "external_subnet"}},
            RoleParametersDefault={"ExtraSysctlSettings": {"fs.nr_open": {"value": 9}}},
            ServicesDefault=[_SERVICE + name for name in _CUSTOM_SERVICES],
        )
        roles.append(role)
    return roles
