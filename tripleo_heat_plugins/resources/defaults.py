"""A base for resources that take ``parameter_defaults`` as a nested stack does."""

from typing import Any, Callable, Dict, Mapping, Optional

from heat.engine import function, properties, resource

_EMPTY: Dict[str, Callable[[], Any]] = {
    properties.Schema.MAP: dict,
    properties.Schema.LIST: list,
    properties.Schema.STRING: str,
}


def _reads_parameter(snippet: Any) -> bool:
    if isinstance(snippet, function.Function):
        return snippet.fn_name == "get_param" or _reads_parameter(snippet.args)
    if isinstance(snippet, Mapping):
        snippet = list(snippet.values())
    return isinstance(snippet, list) and any(map(_reads_parameter, snippet))


def written(definition: Any) -> Any:
    """Return a definition's properties as written, with functions unresolved."""
    return definition.properties({}).data


class ResourceWithDefaults(resource.Resource):
    """A property that is left out comes from ``parameter_defaults``.

    The defaults are stored with the properties. So Heat encrypts them, sees a
    change of them, and keeps the old ones when an update fails.
    """

    properties_schema: Dict[str, Any] = {}

    def __init__(self, name: str, definition: Any, stack: Any) -> None:
        self._open_schema(definition, stack)
        super().__init__(name, definition, stack)

    @classmethod
    def open_property(cls, name: str) -> Optional[properties.Schema]:
        """Return the schema of a property that the class cannot list in advance."""
        return None

    def _open_schema(self, definition: Any, stack: Any) -> None:
        given = written(definition)
        names = [*stack.env.param_defaults]
        names += given if isinstance(given, Mapping) else []
        schemas = {name: self.open_property(str(name)) for name in names}
        self.properties_schema = {
            **{name: schema for name, schema in schemas.items() if schema is not None},
            **type(self).properties_schema,
        }

    def regenerate_info_schema(self, definition: Any) -> None:
        self._open_schema(definition, self.stack)

    def _with_defaults(self, given: Mapping[str, Any]) -> Dict[str, Any]:
        defaults = self.stack.env.param_defaults
        values = {name: defaults.get(name) for name in self.properties_schema}
        for name, value in given.items():
            if value is None and name in self.properties_schema:
                # A nested stack gets an empty value for null, not the default.
                value = _EMPTY.get(self.properties_schema[name].type, lambda: None)()
            values[name] = value
        return {name: value for name, value in values.items() if value is not None}

    def inputs(self, definition: Any) -> Dict[str, Any]:
        """Return the values that are set, unconverted, for a create or update."""
        return self._with_defaults(function.resolve(written(definition)))

    def stored_inputs(self) -> Dict[str, Any]:
        """Return the inputs of the last create or successful update."""
        return dict(written(self.frozen_definition()))

    def is_known(self, name: str) -> bool:
        """Tell whether an input has its final value during validation."""
        given = written(self.t)
        snippet = given.get(name) if isinstance(given, Mapping) else given
        if any(True for _ in function.dependencies(snippet)):
            return False
        # Heat validates a nested stack before it knows that stack's parameters.
        return bool(self.stack.strict_validate) or not _reads_parameter(snippet)

    def known_input(self, name: str) -> Any:
        """Return the value of an input that ``is_known``, or None if it is unset."""
        given = written(self.t)
        given = given if isinstance(given, Mapping) else function.resolve(given)
        own = {name: function.resolve(given[name])} if name in given else {}
        return self._with_defaults(own).get(name)

    def needs_replace_failed(self) -> bool:
        return False

    def _update_stored_properties(self) -> None:
        self.properties.data = self.inputs(self.t)
        super()._update_stored_properties()

    def _needs_update(
        self, after: Any, before: Any, after_props: Any, *rest: Any, **options: Any
    ) -> bool:
        after = after.freeze(properties=self.inputs(after))
        after_props = after.properties(self.properties_schema, self.context)
        changed = super()._needs_update(after, before, after_props, *rest, **options)
        return bool(changed or self.status == self.FAILED)
