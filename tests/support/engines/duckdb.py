"""DuckDB has no server: the program only needs to find its library."""

from support.servers import Servers, find_tool_folder


def start(servers: Servers) -> dict[str, str]:
    return {"DBAGENT_DUCKDB_LIBRARY": str(find_tool_folder("duckdb") / "lib/libduckdb.so")}
