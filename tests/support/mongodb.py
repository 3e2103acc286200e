"""A database of a test's own on the MongoDB server."""

import contextlib
import os
import uuid
from collections.abc import Callable, Iterator

import pytest


@contextlib.contextmanager
def scratch_database(dbagent: Callable[..., object], *statements: str) -> Iterator[str]:
    """Gives its URL once the statements have run there."""
    server = os.environ.get("DBA_TEST_MONGODB") or pytest.skip("no MongoDB server")
    url = server.replace("/admin?", f"/test_{uuid.uuid4().hex[:8]}?")
    for statement in statements:
        dbagent("query", "--db", url, "--allow-writes", statement)
    yield url
    dbagent("query", "--db", url, "--allow-writes", "db.dropDatabase()")
