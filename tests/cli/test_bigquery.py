"""BigQuery's sign-in, bills and failures, against a fake. Its SQL is in the conformance suite.

Every URL here has an endpoint on loopback.
"""

import json
import signal
import subprocess
import time

import pytest

from support.bigquery_fake import FakeBigQuery, failure, rows
from support.servers import NotInstalled, find_tool_folder

VERIFY = """import json, sys
from google.auth import jwt
print(json.dumps(jwt.decode(sys.argv[1], certs=sys.argv[2],
                            audience="https://oauth2.googleapis.com/token")))"""


@pytest.fixture
def fake():
    server = FakeBigQuery()
    yield server
    server.close()


@pytest.fixture
def url(fake):
    return f"bigquery://shop/sales?endpoint={fake.endpoint}"


@pytest.fixture
def query(dbagent, url):
    def run(sql="SELECT 1", *flags, options="", status=0):
        done = dbagent("query", "--db", url + options, "-o", "csv", sql, *flags, status=None)
        assert bool(done.returncode) == bool(status), (done.stdout, done.stderr)
        return done

    return run


@pytest.fixture
def tool(dbagent, url):
    def run(name, *flags, options="", **arguments):
        return json.loads(dbagent("tool", name, "--db", url + options, "--args",
                                  json.dumps(arguments), *flags, status=None).stdout)

    return run


def write_sign_in(path, fake, **members):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({"type": "authorized_user", "client_id": "id",
                                "client_secret": "a&b", "refresh_token": path.stem,
                                "token_uri": f"{fake.endpoint}/token", **members}))
    return path


def sent(request):
    return request.body["configuration"]["query"]


def test_googles_library_accepts_a_service_accounts_signature(fake, query, tmp_path):
    try:
        python = find_tool_folder("python") / "bin/python"
    except NotInstalled:
        pytest.skip("google-auth is not installed; see build-aux/install-test-tools")
    key = subprocess.check_output(["openssl", "genpkey", "-quiet", "-algorithm", "RSA"], text=True)
    public = subprocess.check_output(["openssl", "pkey", "-pubout"], input=key, text=True)
    path = write_sign_in(tmp_path / "key.json", fake, type="service_account", private_key=key,
                         client_email="reader@shop.example")

    query(options=f"&credentials_file={path}")
    (asked,) = fake.asked("token")
    claims = json.loads(subprocess.check_output(
        [python, "-I", "-c", VERIFY, asked.body["assertion"], public]))

    assert asked.body["grant_type"] == "urn:ietf:params:oauth:grant-type:jwt-bearer"
    assert (claims["iss"], claims["exp"] - claims["iat"]) == ("reader@shop.example", 3600)
    assert {r.headers["Authorization"] for r in fake.requests[1:]} == {"Bearer token-1"}


def test_default_credentials_are_found_in_googles_order(fake, query, environment, tmp_path):
    usual = tmp_path / "home/.config/gcloud/application_default_credentials.json"
    write_sign_in(usual, fake, quota_project_id="quota")
    query()
    assert fake.requests[-1].headers["X-Goog-User-Project"] == "quota"

    environment["GOOGLE_APPLICATION_CREDENTIALS"] = str(write_sign_in(tmp_path / "set.json", fake))
    query()
    assert [(r.body["refresh_token"], r.body["client_secret"]) for r in fake.asked("token")] == [
        (usual.stem, "a&b"), ("set", "a&b")]


def test_a_token_goes_only_to_its_issuer(fake, query, environment, tmp_path):
    elsewhere = fake.endpoint.replace("127.0.0.1", "localhost")
    path = write_sign_in(tmp_path / "other.json", fake, token_uri=f"{elsewhere}/token")
    assert "are not sent to 127.0.0.1" in query(options=f"&credentials_file={path}",
                                                status=1).stderr

    environment["GOOGLE_APPLICATION_CREDENTIALS"] = str(path)
    query()
    assert not [r for r in fake.requests if r.route == "token" or "Authorization" in r.headers]


@pytest.mark.parametrize("members, message", [
    ({"type": "external_account"}, "“external_account”, which is not supported"),
    ({"refresh_token": None}, "not a whole file"),
    ({"type": "service_account", "client_email": "a", "private_key": "b"}, "key cannot be used"),
    ({}, "Token has been revoked.")])
def test_bad_credentials_are_explained(fake, query, tmp_path, members, message):
    fake.script["token"] = [(400, {"error": "invalid_grant",
                                   "error_description": "Token has been revoked."})]
    path = write_sign_in(tmp_path / "key.json", fake, **members)
    assert message in query(options=f"&credentials_file={path}", status=1).stderr


def test_a_withdrawn_token_is_renewed(fake, query, tmp_path):
    fake.script["results"] = [failure(401, "authError", "Invalid Credentials")]
    query(options=f"&credentials_file={write_sign_in(tmp_path / 'key.json', fake)}")
    assert fake.requests[-1].headers["Authorization"] == "Bearer token-2"


def test_a_closed_project_names_the_roles(fake, query):
    fake.script["dataset"] = [failure(403, "accessDenied", "Access Denied: Dataset shop:sales")]
    said = query(status=1).stderr
    assert "Cannot connect to the BigQuery project shop" in said and "Job User" in said


def test_a_query_has_one_dry_run_and_a_cap(fake, query):
    done = query(options="&billing_project=mine")
    (job,) = fake.asked("insert")

    assert [r.route for r in fake.requests[1:]] == ["dry", "insert", "results"]
    assert (done.stdout.split(), job.path) == (["n", "1"], "/bigquery/v2/projects/mine/jobs")
    assert (sent(job)["maximumBytesBilled"], sent(job)["useLegacySql"]) == ("10000000000", False)
    assert sent(job)["connectionProperties"] == [{"key": "dataset_project_id", "value": "shop"}]
    assert "scans 2.0 GB, about $0.01" in done.stderr.replace("\xa0", " ")


@pytest.mark.parametrize("cap, sent_cap", [("2.5%20gb", "2500000000"), ("2GiB", "2147483648"),
                                           ("3000000000", "3000000000"), ("0", None)])
def test_the_cap_as_people_write_it(fake, query, cap, sent_cap):
    query(options=f"&maximum_bytes_billed={cap}")
    assert sent(fake.asked("insert")[0]).get("maximumBytesBilled") == sent_cap


@pytest.mark.parametrize("cap, message", [("1GB", "over the cap of 1.0"), ("lots", "such as 500"),
                                          ("0.1", "such as 500")])
def test_no_job_starts_past_the_cap(fake, query, cap, message):
    assert message in query(options=f"&maximum_bytes_billed={cap}", status=1).stderr
    assert not fake.asked("insert")


def test_only_what_bigquery_calls_a_select_runs(fake, tool):
    fake.statistics["statementType"] = "SCRIPT"
    assert "as SCRIPT" in tool("query", sql="SELECT 1")["text"]
    assert not fake.asked("insert")


def test_a_table_that_only_bigquery_saw_is_held_to_the_scope(fake, tool):
    fake.statistics["referencedTables"] = [
        {"projectId": "shop", "datasetId": "sales", "tableId": "payroll"}]
    assert "out of scope" in tool("query", "--scope", "orders", sql="SELECT 1")["text"]
    assert not fake.asked("insert")


def test_a_view_is_followed_to_its_table(fake, tool):
    fake.add_table("people", {"email": "STRING"})
    fake.add_table("ways", {"n": "STRING"}, type="VIEW",
                   view={"query": "SELECT reverse(email) AS n FROM sales.people"})
    fake.fields, fake.pages = [{"name": "n", "type": "STRING"}], [rows(["moc.elpmaxe"])]

    result = tool("query", "--scope", "ways,people", sql="SELECT n FROM ways")
    assert result["ok"] and "elpmaxe" not in result["text"]
    assert not tool("query", "--scope", "ways", sql="SELECT n FROM ways")["ok"]


def test_a_look_at_a_table_is_free(fake, tool, query):
    fake.add_table("orders", {"id": "INTEGER", "city": "STRING"})
    fake.pages = [rows(["7", "Oslo"])]

    assert "Oslo" in tool("sample_rows", table="orders")["text"]
    assert query("SELECT city, id FROM orders LIMIT 9").stdout.split() == ["city,id", "Oslo,7"]
    assert fake.requests[-1].options["selectedFields"] == "id,city"
    assert not fake.asked("insert")


@pytest.mark.parametrize("sql, is_free", [
    ("SELECT * FROM orders", True), ("SELECT * FROM `shop.sales.live` LIMIT 5", True),
    ("SELECT * FROM live", False), ("SELECT * FROM live LIMIT 6", False),
    ("SELECT * FROM `ord*`", False), ("SELECT n FROM orders WHERE n > 1", False),
    ("SELECT n, n FROM orders", False), ("SELECT DISTINCT n FROM orders", False)])
def test_a_preview_stands_in_only_for_the_same_rows(fake, query, sql, is_free):
    fake.add_table("orders", {"n": "INTEGER"}, numRows="5")
    fake.add_table("live", {"n": "INTEGER"}, numRows="5", streamingBuffer={})
    query(sql)
    assert (len(fake.asked("data")), len(fake.asked("insert"))) == (is_free, not is_free)


def test_without_a_preview_only_what_was_asked_for_is_billed(fake, tool):
    fake.add_table("orders", {"n": "STRING"})
    fake.script["data"] = [failure(403, "accessDenied", "It has a row access policy")] * 9

    assert tool("sample_rows", table="orders")["ok"]
    assert [sent(job)["query"] for job in fake.asked("insert")] == ["SELECT * FROM orders LIMIT 5"]


def test_pages_are_read_past_an_empty_one_and_a_failure_is_no_end(fake, query):
    fake.pages = [rows(["1"]), [], rows(["2"])]
    assert query().stdout.split() == ["n", "1", "2"]

    fake.script["results"] = [None, None, failure(404, "notFound", "The results have expired")]
    assert "The results have expired" in query(status=1).stderr


def test_values_that_the_emulator_cannot_give(fake, query):
    fake.fields = [
        {"name": "big", "type": "BIGNUMERIC"}, {"name": "first", "type": "TIMESTAMP"},
        {"name": "odd", "type": "FLOAT", "mode": "REPEATED"},
        {"name": "span", "type": "RANGE", "rangeElementType": {"type": "TIMESTAMP"}}]
    fake.pages = [rows(["9" * 38 + ".5", "-62135596800000000", [{"v": "NaN"}, {"v": "1.0E100"}],
                        "[1000000, UNBOUNDED)"])]

    assert query().stdout.splitlines()[1] == (
        "9" * 38 + '.5,0001-01-01 00:00:00+00,"[""NaN"",1.0E100]",'
        '"[1970-01-01 00:00:01+00, UNBOUNDED)"')


def test_values_are_bound_with_their_types(fake, tool):
    values = ["`a`.b' --", 9007199254740993, 0.5, True, {"a": 1}]
    tool("execute_database_query", query="SELECT ?, ?, ?, ?, ?", params=values)
    job = sent(fake.asked("insert")[0])

    assert job["query"] == "SELECT ?, ?, ?, ?, ?"
    assert [(p["parameterType"]["type"], p["parameterValue"]["value"])
            for p in job["queryParameters"]] == [
        ("STRING", values[0]), ("INT64", "9007199254740993"), ("NUMERIC", "0.5"), ("BOOL", "true"),
        ("STRING", '{"a": 1}')]


def test_a_repeated_request_starts_no_second_job(fake, query):
    fake.script["insert"] = [failure(503, "backendError", "Try again")]
    query()
    first, second = fake.asked("insert")
    assert first.body == second.body


def test_a_mistake_is_placed_and_not_retried(fake, tool):
    fake.script["dry"] = [failure(400, "invalidQuery", "No matching signature for + at [2:9]")]
    result = tool("query", sql="SELECT\n\t'é' + 1")

    assert "SAFE_CAST" in result["text"] and "character 9" in result["text"]
    assert len(fake.asked("dry")) == 1


def test_a_jobs_error_may_quote_a_masked_value(fake, tool):
    fake.add_table("people", {"email": "STRING"})
    fake.script["results"] = [failure(400, "invalidQuery", "moc.elpmaxe at [1:1]")]
    sql = "SELECT CAST(reverse(email) AS INT64) FROM people"
    assert "withheld" in tool("query", sql=sql)["text"]


def cancelled_the_job(fake):
    job = fake.asked("insert")[0].body["jobReference"]["jobId"]
    return [(r.path.split("/")[-2], r.options) for r in fake.asked("cancel")] == [
        (job, {"location": "europe-west2"})]


def test_a_timeout_cancels_the_job(fake, query):
    fake.is_slow = True
    assert "timed out" in query("SELECT 1", "--timeout-ms", "1500", status=1).stderr
    assert cancelled_the_job(fake)


def test_an_interrupt_cancels_the_job(fake, binary, environment, url):
    fake.is_slow = True
    with subprocess.Popen([binary, "query", "--db", url, "SELECT 1"], env=environment) as process:
        assert fake.polled.wait(60)
        process.send_signal(signal.SIGINT)
    assert cancelled_the_job(fake)


def test_a_variable_lives_in_a_session(fake, query):
    query("DECLARE x INT64; SELECT x", "--allow-writes")
    first, second = map(sent, fake.asked("insert"))
    assert first["createSession"]
    assert second["connectionProperties"] == [{"key": "session_id", "value": "s1"}]


def test_a_plan_is_free_until_it_is_measured(fake, dbagent, url):
    assert "scans 2.0" in dbagent("plan", "--db", url, "SELECT 1").stdout
    assert not fake.asked("insert")

    fake.statistics["queryPlan"] = [
        {"id": "0", "name": "S00: Input", "recordsWritten": "900", "startMs": "0", "endMs": "800",
         "steps": [{"kind": "READ", "substeps": ["$1:id", "FROM sales.orders"]}]},
        {"id": "1", "name": "S01: Output", "inputStages": ["0"], "recordsWritten": "1"}]
    lines = dbagent("plan", "--db", url, "--analyze", "SELECT 1").stdout.splitlines()
    output, scan = ([line for line in lines if name in line][-1] for name in ("S01", "S00"))
    assert scan.index("S00") > output.index("S01") and "orders" in scan
    assert sent(fake.asked("insert")[0])["useQueryCache"] is False


def test_the_catalog_tells_what_decides_the_bill(fake, tool):
    fake.add_table("visits", {"at": "TIMESTAMP", "shop": "INTEGER"}, requirePartitionFilter=True,
                   timePartitioning={"type": "DAY", "field": "at"}, clustering={"fields": ["shop"]})
    for day in range(1, 30):
        fake.add_table(f"events_202402{day:02}", {"id": "INTEGER"})

    assert [t["name"] for t in tool("list_tables")["data"]["tables"]] == ["events_*", "visits"]
    assert len(fake.asked("table")) == 2
    assert "every query must filter on" in tool("describe_table", table="visits")["text"]


def test_health_finds_what_costs_money(fake, dbagent, url):
    fake.add_table("flat", {"id": "INTEGER"}, numBytes=str(10**12), numRows="9")
    fake.add_table("cut", {"id": "INTEGER"}, numBytes=str(10**12), timePartitioning={})
    fake.jobs["running"] = [{"jobReference": {"jobId": "old"},
                             "statistics": {"startTime": str(int(time.time() - 3600) * 1000)}}]

    report = json.loads(dbagent("health", "--db", url, "--json", status=None).stdout)
    assert {(f["kind"], f["table"] or f["object"]) for f in report["findings"]} == {
        ("unpartitioned", "flat"), ("long_job", "old")}


def test_a_comparison_is_billed_once_for_each_query(fake, tool):
    compared = tool("compare_queries", sql="SELECT 1", rewrite="SELECT 2 - 1")
    assert "Not timed" in compared["text"]
    assert [sent(job)["query"] for job in fake.asked("insert")] == ["SELECT 1", "SELECT 2 - 1"]
