"""Keep an engine without the plugin from reading an inlined resource.

It would give null for attributes, and replace the resource after a failure. So
the record is stored as if encrypted, by a method that only the plugin has. The
text stays clear, and Heat's error quotes the method's name.
"""

from typing import Any, Tuple

# At most 64 characters.
METHOD = "inlined resources need tripleo-heat-plugins on this engine"


class Guarded(str):
    """Resource data that is, or is to be, stored behind the guard."""


def encrypt(original: Any, value: Any, *args: Any, **kwargs: Any) -> Tuple[Any, Any]:
    if isinstance(value, Guarded):
        return METHOD, str(value)
    return original(value, *args, **kwargs)


def decrypt(text: str, encryption_key: Any = None) -> Guarded:
    return Guarded(text)
