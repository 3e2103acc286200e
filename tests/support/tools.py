"""What build-aux/install-test-tools provides, for a test that skips without it."""

import pytest

from support.servers import NotInstalled, find_tool_folder


def find_python(venv: str) -> str:
    try:
        return str(find_tool_folder(venv) / "bin/python")
    except NotInstalled:
        return pytest.skip(f"build-aux/install-test-tools has not made the venv “{venv}”")
