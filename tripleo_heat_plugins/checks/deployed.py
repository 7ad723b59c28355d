"""The services that a TripleO stack deploys."""

from typing import Any, Dict, List, Optional, Set

from tripleo_heat_plugins.inline import templates

OUTPUT = "EnabledServices"


def _evaluated(root: Any) -> Dict[str, Any]:
    try:
        roles = root.outputs[OUTPUT].get_value()
    except Exception:
        return {}  # There is none, or it needs a value of a real resource.
    return roles if isinstance(roles, dict) else {}


def _registered(root: Any) -> Dict[str, List[str]]:
    """Name each role's services after their types, leaving out the disabled."""
    roles = {}
    for name in root.parameters:
        role = name[: -len("Services")]
        if name == f"{role}Services" and f"{role}Count" in root.parameters:
            entries = {
                str(kind).rpartition("::")[2]: templates.lookup(root.env, kind)
                for kind in root.parameters[name]
            }
            roles[role] = [
                service
                for service, entry in entries.items()
                if entry and entry.name != "OS::Heat::None"
            ]
    return roles


def services(root: Any) -> Optional[Set[str]]:
    """Return the services of the roles that have nodes; None if there are no roles.

    The very mistake that is being looked for can break a role's service chain,
    so the registry is asked as well.
    """
    roles = [*_evaluated(root).items(), *_registered(root).items()]
    if not any(names for _, names in roles):
        return None
    return {
        str(service)
        for role, names in roles
        if root.parameters.get(f"{role}Count") != 0
        for service in names or ()
    }
