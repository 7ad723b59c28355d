"""Walk a whole stack tree without creating it, deciding as the engine would.

Values that only a real resource has are null here, as during validation.
"""

from typing import Any, Dict, Iterator, List, NamedTuple, Optional

from heat.engine.resources.openstack.heat import random_string

from tripleo_heat_plugins.inline import decision, evaluation, internals, rules
from tripleo_heat_plugins.inline.member import Outputs
from tripleo_heat_plugins.inline.refusals import NeedsStack


class Branch(NamedTuple):
    """A resource that stock Heat implements with a nested stack."""

    resource: Any
    # Why it stays a nested stack; None if it is inlined.
    reason: Optional[str]
    outputs: Outputs
    # The stacks and resources below it, in stock.
    stacks: int
    resources: int
    # If it is inlined: whether it holds nodes, and so keeps an empty stack.
    anchored: bool
    # Only if it stays: the unsaved nested stack, and the branches of that.
    stack: Any
    branches: List[Any]


def attempt(resource: Any) -> decision.Result:
    """Decide for a resource that does not exist yet, creating nothing."""
    result = decision.attempt(
        resource,
        node_id=lambda path: f"id of {resource.name}/{path}",
        config_id=lambda config: f"id of {config.name}",
        tolerant=True,
    )
    rules.check_removals(resource, has_nodes=bool(result.node_paths))
    return result


def _branch(resource: Any) -> Branch:
    try:
        if not resource.opted_in:
            raise NeedsStack("a stack above reads resources inside this one")
        result = attempt(resource)
    except NeedsStack as refusal:
        reason = str(refusal)
    else:
        size = result.stacks, result.resources
        return Branch(
            resource, None, result.outputs, *size, bool(result.node_paths), None, []
        )
    stack = evaluation.child_stack(resource)
    below = survey(stack)
    return Branch(
        resource,
        reason,
        evaluation.outputs_of(stack),
        1 + sum(branch.stacks for branch in below),
        len(stack) + sum(branch.resources for branch in below),
        False,
        stack,
        below,
    )


def survey(stack: Any) -> List[Branch]:
    """Evaluate an unsaved stack as far as possible, and return its branches."""
    branches = []
    for resource in internals.in_creation_order(stack):
        kind = rules.kind_of(resource)
        if kind in (rules.DATA, rules.NESTED):
            try:
                evaluation.settle(resource, tolerant=True)
            except NeedsStack:
                resource.reparse()  # It reads something unknown, so is unknown.
        elif isinstance(resource, random_string.RandomString):
            # TripleO's older services fail on a null password.
            resource.action = resource.CREATE
            internals.imagine_data(resource, {resource.VALUE: "random"})
        reference = f"id of {stack.name}/{resource.name}"
        if kind == rules.NESTED:
            branch = _branch(resource)
            branches.append(branch)
            resource.inlined_outputs = branch.outputs
            if not isinstance(resource.exact_id(), NeedsStack):
                reference = resource.exact_id()
        evaluation.publish(resource, reference, tolerant=True)
    return branches


def flatten(branches: List[Branch]) -> Iterator[Branch]:
    for branch in branches:
        yield branch
        yield from flatten(branch.branches)


def totals(root: Any, branches: List[Branch]) -> Dict[str, Dict[str, int]]:
    """Count the stacks and resources that stock and the drop-in would create."""
    real = [b.stack for b in flatten(branches) if b.stack is not None] + [root]
    return {
        "stock": {
            "stacks": 1 + sum(branch.stacks for branch in branches),
            "resources": len(root) + sum(branch.resources for branch in branches),
        },
        "native": {
            "stacks": len(real) + sum(b.anchored for b in flatten(branches)),
            "resources": sum(map(len, real)),
        },
    }
