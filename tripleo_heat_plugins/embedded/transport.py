"""Make oslo.messaging's fake transport treat values as RabbitMQ does."""

from typing import Any, Tuple

from oslo_messaging._drivers import common, impl_fake
from oslo_serialization import jsonutils


def _over_the_wire(value: Any) -> Any:
    return jsonutils.loads(jsonutils.dumps(value))


def pass_through_json() -> None:
    """Serialise messages, replies and errors, which the fake hands over as is."""
    send, reply = impl_fake.FakeDriver._send, impl_fake.FakeIncomingMessage.reply

    def send_json(
        self: Any, target: Any, ctxt: Any, message: Any, *args: Any, **kwargs: Any
    ) -> Any:
        return send(self, target, ctxt, _over_the_wire(message), *args, **kwargs)

    def reply_json(self: Any, value: Any = None, failure: Any = None) -> None:
        remote: Tuple[Any, ...] = ()
        if failure:
            error = common.deserialize_remote_exception(
                common.serialize_remote_exception(failure), ["heat.common.exception"]
            )
            remote = (type(error), error, None)
        reply(self, _over_the_wire(value), remote)

    driver: Any = impl_fake.FakeDriver
    message: Any = impl_fake.FakeIncomingMessage
    driver._send = send_json
    # Its only job was to prove that the message can be serialised.
    driver._check_serialize = staticmethod(lambda message: None)
    message.reply = reply_json
