import importlib
from typing import Any


def _db(name: str) -> Any:
    try:
        return importlib.import_module("heat.db.sqlalchemy." + name)
    except ImportError:
        return importlib.import_module("heat.db." + name)


def db_api() -> Any:
    return _db("api")


def db_models() -> Any:
    return _db("models")
