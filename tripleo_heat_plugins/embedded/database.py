"""Create Heat's schema and read what a stack takes up in it."""

from typing import Any, Dict, List, Tuple

import sqlalchemy

from tripleo_heat_plugins.inline import internals

# Heat reports a delete as complete just before it marks the row.
ALIVE = "NOT (stack.action = 'DELETE' AND stack.status = 'COMPLETE')"

_STORED_COLUMNS = {
    "raw_template": ("template", "environment"),
    "raw_template_files": ("files",),
    "resource_properties_data": ("data",),
    "resource_data": ("value",),
}


def _write_lock_first(
    connection: Any, cursor: Any, statement: str, parameters: Any, *_: Any
) -> Tuple[str, Any]:
    # A transaction that upgrades its lock fails at once; one that asks waits.
    return "BEGIN IMMEDIATE" if statement == "BEGIN" else statement, parameters


def prepare() -> None:
    engine = internals.db_api().get_engine()
    metadata = internals.db_models().BASE.metadata
    if engine.name == "sqlite":
        # Heat remembers ids of deleted rows, so they must not be used again.
        for table in metadata.tables.values():
            table.dialect_options["sqlite"]["autoincrement"] = True
        sqlalchemy.event.listen(
            engine, "before_cursor_execute", _write_lock_first, retval=True
        )
    metadata.create_all(engine)


def query(statement: str) -> List[List[Any]]:
    with internals.db_api().get_engine().begin() as connection:
        result = connection.execute(sqlalchemy.text(statement))
        return [list(row) for row in result] if result.returns_rows else []


def _number(statement: str) -> int:
    return int(query(statement)[0][0] or 0)


def counts() -> Dict[str, int]:
    """Count what exists now, in every project."""
    return {
        "stacks": _number(f"SELECT COUNT(*) FROM stack WHERE {ALIVE}"),
        "resources": _number(
            "SELECT COUNT(*) FROM resource JOIN stack ON stack.id = resource.stack_id"
            f" WHERE {ALIVE}"
        ),
        "software_configs": _number("SELECT COUNT(*) FROM software_config"),
    }


def stored_bytes() -> int:
    """Add up templates, environments, files, properties, attributes and data."""
    return sum(
        _number(f"SELECT SUM(LENGTH({column})) FROM {table}")
        for table, columns in _STORED_COLUMNS.items()
        for column in columns
    )
