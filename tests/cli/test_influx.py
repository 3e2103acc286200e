"""InfluxDB 1, and the stand-in for version 2 as the vendor's own client sees it."""

import json
import os
import shutil
import signal
import subprocess
import uuid
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from support import flux_server, servers
from support.engines.influxdb import CONFIGURATION

VENDOR = """
import json, sys
from influxdb_client import InfluxDBClient, Query, QueryService
from influxdb_client.client.flux_csv_parser import FluxQueryException
from influxdb_client.client.query_api import QueryOptions
from influxdb_client.client.write_api import SYNCHRONOUS
from influxdb_client.rest import ApiException

url, token, org, bucket, points, *scripts = sys.argv[1:]
client = InfluxDBClient(url, token, org=org)
client.write_api(SYNCHRONOUS).write(bucket, record=points)
seen = {"answers": [], "profile": []}
for script in scripts:
    try:
        tables = client.query_api().query(script)
        seen["answers"].append([row.values for table in tables for row in table.records])
    except FluxQueryException as late:
        seen["answers"].append(late.message)
    except ApiException as early:
        seen["answers"].append(early.message)

bound = 'import "array" array.from(rows: [{n: n, s: s}])'
tables = client.query_api().query(bound, params={"n": 2**53 + 1, "s": "a"})
seen["bound"] = tables[0].records[0].values
options = QueryOptions(profiler_callback=lambda row: seen["profile"].append(row.get_measurement()))
options.profilers = ["query", "operator"]
client.query_api(options).query("buckets()")
service = QueryService(client.api_client)
fault = service.post_query_analyze(query=Query(query="f(\\n a: )")).errors[0]
seen["fault"] = [fault.line, fault.column]
print(json.dumps(seen, default=lambda moment: moment.isoformat().replace("+00:00", "Z")))
"""


@pytest.fixture
def influxdb():
    return os.environ.get("DBA_TEST_INFLUXDB") or pytest.skip("InfluxDB is not running")


@pytest.fixture
def flux():
    return os.environ.get("DBA_TEST_FLUX") or pytest.skip("the stand-in for Flux is not running")


def rows(dbagent, url, statement):
    return json.loads(dbagent("query", "--db", url, "--json", statement).stdout)["rows"]


def without_nulls(answer, *others):
    return [{name: value for name, value in row.items() if value is not None and name not in others}
            for row in answer]


def test_the_vendors_client_reads_the_stand_in_as_we_do(dbagent, flux):
    try:
        python = servers.find_tool_folder("python") / "bin/python"
    except servers.NotInstalled:
        pytest.skip("influxdb-client is not installed")

    name = "m" + uuid.uuid4().hex[:8]
    points = (f'{name},k=a n=9007199254740993i,s="x,\\"y",f=0.25,b=true 1000000000\n'
              f"{name},k=b n=0i 2000000000")
    read = (f'from(bucket: "{flux_server.BUCKET}") |> range(start: 0) '
            f'|> filter(fn: (r) => r._measurement == "{name}")')
    good = [read, read + ' |> pivot(rowKey: ["_time"]) |> group()',
            read + " |> filter(fn: (r) => false)", "buckets()"]
    bad = [read + ' |> filter(fn: (r) => r._field == "n") |> map(fn: (r) => ({x: 1 / r._value}))',
           "range(\n start: )"]
    printed = subprocess.run(
        [python, "-c", VENDOR, f"http://{urlsplit(flux).netloc}", flux_server.TOKEN,
         flux_server.ORGANIZATION, flux_server.BUCKET, points, *good, *bad],
        env={}, stdout=subprocess.PIPE, text=True, check=True).stdout
    seen = json.loads(printed.splitlines()[-1])

    assert [len(answer) for answer in seen["answers"][:len(good)]] == [5, 2, 0, 2]
    for script, answer in zip(good, seen["answers"]):
        ours = rows(dbagent, flux, script)
        assert without_nulls(ours) == without_nulls(answer, "result", "table")
    for script, message in zip(bad, seen["answers"][len(good):], strict=True):
        assert message in dbagent("query", "--db", flux, script, status=1).stderr
    assert (seen["bound"]["n"], seen["bound"]["s"]) == (2**53 + 1, "a")
    assert seen["profile"] == ["profiler/query", "profiler/operator"]
    assert seen["fault"] == [2, 5]


def bind(dbagent, url, query, *values):
    return json.loads(dbagent("tool", "execute_database_query", "--db", url, "--args",
                              json.dumps({"query": query, "params": values}), status=None).stdout)


def test_bound_values_keep_their_types_and_name_nothing(dbagent, influxdb, flux):
    name = "m" + uuid.uuid4().hex[:8]
    for url in (influxdb, flux):
        dbagent("query", "--db", url, "--allow-writes", f"INSERT {name},phone=a n={2**53 + 1}i 1")

    found = bind(dbagent, influxdb, f"SELECT n FROM {name} WHERE n = ?", 2**53 + 1)
    assert found["data"]["rows"][0]["n"] == 2**53 + 1
    for query, value in [("SELECT * FROM ?", name), ("SELECT * FROM ?", {"identifier": name}),
                         (f"SELECT n, ? AS x FROM {name}", {"identifier": "phone"}),
                         (f"SHOW TAG VALUES FROM {name} WITH KEY IN (?)", "phone")]:
        assert not bind(dbagent, influxdb, query, value)["ok"]

    values = {"n": 2**53 + 1, "f": 0.5, "b": True, "s": '") |> to('}
    found = bind(dbagent, flux, 'import "array" array.from(rows: [{n: ?, f: ?, b: ?, s: ?}])',
                 *values.values())
    assert found["data"]["rows"] == [values]
    assert bind(dbagent, flux, "from(bucket: ?)", "_monitoring")["error"]["code"] == "refused"
    found = bind(dbagent, flux, f'from(bucket: "{flux_server.BUCKET}") |> range(start: 0) '
                 f'|> filter(fn: (r) => r._measurement == "{name}") '
                 '|> duplicate(column: ?, as: "x") |> keep(columns: ["x"])', "phone")
    assert found["data"]["rows"] == [{"x": "a"}] and "[masked:" in found["text"]


def test_flux_for_the_person(dbagent, flux):
    assert rows(dbagent, flux.replace("influxdb:", "flux:"), "buckets()")[1]["retentionPeriod"] == 0
    dbagent("query", "--db", flux, 'buckets() |> to(bucket: "x")', status=3)
    dbagent("query", "--db", flux, f'buckets(host: "http://{urlsplit(flux).netloc}")', status=3)

    plan = json.loads(dbagent("plan", "--db", flux, "--analyze", "--json", "buckets()").stdout)
    assert [(node["operation"], node["self_ms"]) for node in plan["nodes"]] == [
        ("Script", 3), ("ReadRange2", 6)]


@pytest.mark.parametrize("server, right, wrong, message", [
    ("flux", "token=test-", "token=other-", "Cannot log in"),
    ("flux", "org=test", "org=other", "organization not found"),
    ("flux", "/dbagent_test", "/other", "There is no bucket “other”"),
    ("influxdb", ":test-", ":other-", "Cannot log in"),
    ("influxdb", "/test", "/other", "database not found"),
    ("influxdb", "/test", "/test?org=test", "version 1 takes none"),
])
def test_a_wrong_address(dbagent, request, server, right, wrong, message):
    url = request.getfixturevalue(server).replace(right, wrong)
    said = dbagent("tool", "list_tables", "--db", url, status=None).stdout
    assert message in json.loads(said)["text"] and "other-" not in said


def test_influxql_with_an_account_that_only_reads(dbagent, influxdb):
    name, host = "test_" + uuid.uuid4().hex[:8], urlsplit(influxdb).netloc.rpartition("@")[2]
    dbagent("query", "--db", influxdb, "--allow-writes", f"CREATE DATABASE {name}")
    for statement in [f"CREATE USER {name} WITH PASSWORD 'p'", f"GRANT READ ON {name} TO {name}",
                      "INSERT m,k=a v=1i 1\r\nm,k=b v=2i 2\r\n"]:
        dbagent("query", "--db", influxdb.replace("/test", f"/{name}"), "--allow-writes", statement)

    url = f"influx://{name}:p@{host}"
    assert rows(dbagent, url, f"SELECT sum(v) FROM {name}..m")[0]["sum"] == 3
    assert f"{name}.m" in dbagent("tool", "list_tables", "--db", url).stdout
    report = json.loads(dbagent("health", "--db", f"{url}/{name}", "--deep", "--json").stdout)
    assert {section["status"] for section in report["sections"]} == {"complete"}
    assert [finding["kind"] for finding in report["findings"]] == ["kept_forever"]
    plan = json.loads(dbagent("plan", "--db", f"{url}/{name}", "--analyze", "--json",
                              "SELECT v FROM m").stdout)
    assert plan["nodes"][-1]["relation"] == "m" and plan["execution_ms"] > 0


def test_influxql_over_tls(dbagent, influxdb):
    certificates = Path(os.environ["DBA_TEST_CERTIFICATES"])
    with servers.scratch_servers() as scratch:
        port, folder = servers.find_free_port(), scratch.folder
        for name in ("server.crt", "server.key"):
            servers.give_to_server(Path(shutil.copy(certificates / name, folder)))
        settings = CONFIGURATION.format(folder=folder, port=port,
                                        backup_port=servers.find_free_port())
        (folder / "conf").write_text(
            settings.replace("auth-enabled", "https-enabled")
            + 'https-certificate = "server.crt"\nhttps-private-key = "server.key"\n')
        scratch.launch("influxdb", servers.unprivileged([servers.find_program("influxd"), "-config",
                                                         "conf"]),
                       "Listening for signals", signal.SIGKILL)

        url = f"influxdb+https://localhost:{port}"
        assert rows(dbagent, f"{url}?sslrootcert={certificates}/ca.crt", "SHOW DATABASES") == []
        assert "trusted" in dbagent("query", "--db", url, "SHOW DATABASES", status=1).stderr


def test_all_rows_include_those_before_1970_and_after_today(dbagent, flux):
    name = "m" + uuid.uuid4().hex[:8]
    dbagent("query", "--db", flux, "--allow-writes",
            f"INSERT {name} n=1i -1000000000\n{name} n=2i 9000000000000000000")
    said = dbagent("tool", "sample_rows", "--db", flux, "--args", json.dumps({"table": name}))
    assert [row["n"] for row in json.loads(said.stdout)["data"]["rows"]] == [1, 2]
