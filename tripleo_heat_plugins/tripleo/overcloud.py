"""Write the site files with which Heat creates a whole overcloud and no cloud."""

from pathlib import Path
from typing import Any, Dict, List, NamedTuple, Tuple

import yaml

from tripleo_heat_plugins import errors, paths
from tripleo_heat_plugins.embedded.request import PathLike, gather
from tripleo_heat_plugins.tripleo import addresses, placeholders, releases
from tripleo_heat_plugins.tripleo import roles as role_data

NAME = "overcloud"
DEFAULT_VERSION = "14.3.0"
DEFAULT_ROLES = 5
MAX_NODES = 1000
MAX_ROLES = 100
OLDEST_MAJOR = 10

_TRANSPORT = "POLL_SERVER_HEAT"
_EXTRA_CONFIG = (paths.PACKAGE / "etc/overcloud/extra-config.yaml").resolve()
# Later releases have made some of these the default, and dropped the file.
_RELEASE_ENVIRONMENTS = (
    "overcloud-resource-registry-puppet.yaml",
    "environments/docker-ha.yaml",
    "environments/deployed-server-environment.yaml",
    "environments/deployed-server-deployed-neutron-ports.yaml",
)
_TLS_ENVIRONMENTS = (
    "environments/ssl/enable-tls.yaml",
    "environments/ssl/tls-endpoints-public-dns.yaml",
)


class SiteError(errors.Error):
    """The overcloud that was asked for is outside what can be written."""


class Site(NamedTuple):
    template: Path
    environments: List[Path]


def _check_range(what: str, value: int, lowest: int, highest: int) -> None:
    if not lowest <= value <= highest:
        raise SiteError(f"{what} must be from {lowest} to {highest}, not {value}")


def _check_version(version: str) -> None:
    if releases.major(version) < OLDEST_MAJOR:
        raise SiteError(
            f"a whole overcloud needs release {OLDEST_MAJOR} or later, not {version}"
        )


def _render(
    version: str, count: int, custom: bool, few_services: bool
) -> Tuple[Path, List[role_data.Role]]:
    defaults = yaml.safe_load((releases.fetch(version) / "roles_data.yaml").read_text())
    roles = role_data.choose(defaults, count, custom, few_services)
    if releases.major(version) == OLDEST_MAJOR:
        # Else its roles ask Nova and Glance about flavors and images.
        roles = [dict(role, disable_constraints=True) for role in roles]
    text = "" if roles == defaults else yaml.safe_dump(roles)
    return releases.render(version, roles=text), roles


def _hostname_format(role: role_data.Role) -> str:
    default = f"%stackname%-{role['name'].lower()}-%index%"
    # Fixed, so that the port map suits a stack of any name.
    return role.get("HostnameFormatDefault", default).replace("%stackname%", NAME)


def _write(path: Path, content: Dict[str, Any]) -> Path:
    path.write_text(yaml.safe_dump(content))
    return path


def _deployments_that_poll_heat(tree: Path, directory: Path) -> Dict[str, Any]:
    """Release 10 leaves a transport to heat.conf, whose default needs heat-api-cfn."""
    copies = {}
    for kind in ("software", "structured"):
        name = f"config-download-{kind}.yaml"
        template = yaml.safe_load((tree / name).read_text())
        server = template["resources"]["TripleOServer"]
        server["properties"]["software_config_transport"] = _TRANSPORT
        copies[kind] = str(_write(directory / name, template))
    registry = {
        "OS::Heat::SoftwareDeployment": copies["software"],
        "OS::Heat::StructuredDeployment": copies["structured"],
        "OS::TripleO::SoftwareDeployment": copies["structured"],
    }
    return {"resource_registry": registry}


def site(
    directory: PathLike,
    version: str = DEFAULT_VERSION,
    controllers: int = 3,
    computes: int = 3,
    *,
    tls: bool = False,
    ipv6: bool = False,
    custom_role: bool = False,
    extra_config: bool = False,
    roles: int = DEFAULT_ROLES,
    few_services: bool = False,
    spare_addresses: int = 0,
) -> Site:
    """Fetch and render a release, and write a site's files into ``directory``.

    ``roles`` counts the release's own five, of which the last three have no
    nodes. Each further role, and the custom one on top, has one node.
    ``spare_addresses`` is how many more indexes of each role get an address,
    as they must once a removal policy has retired some.
    """
    _check_version(version)
    _check_range("controllers", controllers, 1, MAX_NODES)
    _check_range("computes", computes, 0, MAX_NODES)
    _check_range("roles", roles, 2, MAX_ROLES)
    _check_range("spare addresses", spare_addresses, 0, MAX_NODES)
    tree, chosen = _render(version, roles, custom_role, few_services)
    template = tree / "overcloud.yaml"
    names = _RELEASE_ENVIRONMENTS + (_TLS_ENVIRONMENTS if tls else ())
    environments = [tree / name for name in names if (tree / name).exists()]

    defaults = placeholders.for_request(gather(template, environments))
    defaults.update(
        RootStackName=NAME,
        StackAction="CREATE",
        SoftwareConfigTransport=_TRANSPORT,
    )
    counts = {"Controller": controllers, "Compute": computes}
    nodes = []
    for role in chosen:
        name, hostname_format = role["name"], _hostname_format(role)
        count = counts.get(name, int(role.get("CountDefault", 0)))
        defaults[f"{name}Count"] = count
        defaults[f"{name}HostnameFormat"] = hostname_format
        networks = list(role["networks"])
        nodes.append(
            addresses.Nodes(name, hostname_format, networks, count + spare_addresses)
        )

    files: Dict[str, Dict[str, Any]] = {
        "site.yaml": {"parameter_defaults": defaults},
        "control-plane.yaml": addresses.control_plane(tree, nodes),
    }
    directory = Path(directory).resolve()
    directory.mkdir(parents=True, exist_ok=True)
    if releases.major(version) == OLDEST_MAJOR:
        files["deployments.yaml"] = _deployments_that_poll_heat(tree, directory)
    if ipv6:
        files["ipv6.yaml"] = addresses.isolated_ipv6(tree, nodes)
        for name, content in addresses.network_templates().items():
            _write(directory / name, content)
    if extra_config:
        hook = {"OS::TripleO::NodeExtraConfig": str(_EXTRA_CONFIG)}
        files["hooks.yaml"] = {"resource_registry": hook}
    environments += [_write(directory / name, data) for name, data in files.items()]
    return Site(template, environments)
