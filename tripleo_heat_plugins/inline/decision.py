"""Decide whether a resource of a real stack can do without its nested stack."""

from typing import Any, Callable, Dict, NamedTuple, Optional, Set

from heat.engine.resources import template_resource

from tripleo_heat_plugins.domain import endpoint_faults, endpoint_template
from tripleo_heat_plugins.inline import nodes, rules
from tripleo_heat_plugins.inline.evaluation import Evaluation
from tripleo_heat_plugins.inline.member import Failed, Inlinable, Outputs
from tripleo_heat_plugins.inline.refusals import NeedsStack, TooLarge
from tripleo_heat_plugins.inline.walk import check_size, least_size


class Result(NamedTuple):
    outputs: Outputs
    # What the parent reads, under the keys of Heat's attribute cache.
    attributes: Dict[str, Any]
    node_paths: Set[str]
    stacks: int
    resources: int


def evaluate(
    resource: Inlinable,
    node_id: Callable[[str], str],
    config_id: Callable[[Any], str],
    tolerant: bool = False,
) -> Result:
    """Return the exact result, or raise NeedsStack or TooLarge.

    An error that stock would fail on is a NeedsStack too: a real stack then
    fails with Heat's own message, at Heat's own stage.
    """
    evaluation = Evaluation(
        node_id if rules.is_group(resource) else None,
        config_id if rules.is_all_nodes_config(resource) else None,
        tolerant,
    )
    check_size(least_size(resource))
    try:
        with resource.standing_in():
            outputs = evaluation.outputs(resource)
    except TooLarge:
        raise
    except Exception as error:
        # Heat's errors quote values, so only their kind goes into the reason.
        reason = str(error) if isinstance(error, NeedsStack) else type(error).__name__
        where = "/".join(evaluation.path)
        raise NeedsStack(f"in {where}: {reason}" if where else reason) from None
    if rules.is_template(resource):
        outputs = _name_missing_endpoints(resource, outputs)
    walk = evaluation.walk
    return Result(outputs, {}, evaluation.node_paths, walk.stacks, walk.resources)


def attempt(
    resource: Inlinable,
    node_id: Callable[[str], str],
    config_id: Callable[[Any], str],
    tolerant: bool = False,
) -> Result:
    """As ``evaluate``, and also check all that the parent stack does with it."""
    rules.check_name(resource)
    if resource.is_looked_into():
        raise NeedsStack(f"the parent reads resources inside {resource.name}")
    result = evaluate(resource, node_id, config_id, tolerant)
    if result.node_paths:
        nodes.check_deployments(resource.stack)
    if rules.is_template(resource):
        # "resource show" lists every output, read by the parent or not.
        for value in result.outputs.values():
            if isinstance(value, NeedsStack):
                raise value
    before = resource.inlined_outputs, resource.attributes.cached_attrs
    resource.inlined_outputs, resource.attributes.cached_attrs = result.outputs, None
    try:
        rules.check_id_use(resource)
        if not isinstance(resource.exact_id(), NeedsStack):
            _read(resource, template_resource.STACK_ID_OUTPUT)
        for attribute in resource.referenced_attrs():
            _read(resource, attribute)
        return result._replace(attributes=resource.attributes.cached_attrs)
    finally:
        resource.inlined_outputs, resource.attributes.cached_attrs = before


def _read(resource: Inlinable, attribute: Any) -> None:
    try:
        resource.FnGetAtt(*((attribute,) if isinstance(attribute, str) else attribute))
    except NeedsStack:
        raise
    except Exception:
        return  # Whoever reads it gets the same error.


def _name_missing_endpoints(resource: Inlinable, outputs: Outputs) -> Outputs:
    """Stock's error for an incomplete EndpointMap override names no key."""
    failure: Optional[Failed] = outputs.get(endpoint_template.OUTPUT)
    if not isinstance(failure, Failed):
        return outputs
    template = resource.child_template()
    given = resource.unsaved_stack(template).parameters.get("EndpointMap")
    if not isinstance(given, dict):
        return outputs
    missing = endpoint_faults.keys_read(template) - set(given)
    if not missing:
        return outputs
    message = f"{failure.message}. {endpoint_faults.describe_missing(missing)}"
    return {**outputs, endpoint_template.OUTPUT: Failed(message)}
