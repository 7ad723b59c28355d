"""Pause a resource with one of Heat's hooks."""

from tests.small_cloud.cloud import eventually


def hook(resource, kind):
    return {"resource_registry": {"resources": {resource: {"hooks": kind}}}}


def wait_for_hook(stack, name):
    def is_paused():
        assert stack.status().status == "IN_PROGRESS"
        return any(
            event["resource_name"] == name
            and "paused until Hook" in event["resource_status_reason"]
            for event in stack.rpc("list_events")
        )

    assert eventually(is_paused)


def release_hook(stack, name, kind):
    details = {"unset_hook": kind}
    stack.rpc("resource_signal", resource_name=name, details=details, sync_call=True)
