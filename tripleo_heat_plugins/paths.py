"""Where the packaged files are."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
LOADER = PACKAGE / "loader"
ENVIRONMENTS = (PACKAGE / "etc" / "environments").resolve()
EXAMPLES = (PACKAGE / "etc" / "examples").resolve()
NATIVE = ENVIRONMENTS / "native.yaml"
NATIVE_OFF = ENVIRONMENTS / "native-off.yaml"
