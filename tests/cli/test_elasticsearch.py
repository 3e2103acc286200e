"""What the conformance suite cannot ask of OpenSearch, and where Elasticsearch differs from it."""

import json
import os
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

GREETING = (200, {"version": {"number": "8.13.0", "build_flavor": "default"}})
HIT = {"hits": {"hits": [{"_id": "1", "_source": {"a": 1}}]}}


@pytest.fixture
def url():
    return os.environ.get("DBA_TEST_ELASTICSEARCH") or pytest.skip("OpenSearch is not running")


@pytest.fixture
def index(dbagent, url):
    name = "test_" + uuid.uuid4().hex[:8]
    points = "".join(f'{{"index": {{}}}}\n{{"n": {n}, "email": "p{n}x"}}\n' for n in range(3000))
    dbagent("query", "--db", url, "--allow-writes", "-",
            input=f"POST /{name}/_bulk?refresh\n{points}")
    yield name
    dbagent("query", "--db", url, "--allow-writes", f"DELETE /{name}")


@pytest.fixture
def elasticsearch():
    """Gives the `replies` in turn, and keeps each request's Authorization in `keys`."""
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.rfile.read(int(self.headers["Content-Length"] or 0))
            server.keys.append(self.headers["Authorization"])
            status, body = server.replies.pop(0)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        do_POST = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.keys, server.replies = [], []
        server.host = f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def tool(dbagent, url, name, *options, status=0, **arguments):
    return json.loads(dbagent("tool", name, "--db", url, "--args", json.dumps(arguments), *options,
                              status=status).stdout)


def test_an_index_in_use(dbagent, url, index):
    own = url.replace("elasticsearch:", "opensearch:") + "/" + index
    assert dbagent("query", "--db", own, "--output", "csv", '{"size": 0}').stdout.split() == [
        "count", "3000"]
    assert "keyword: email.keyword" in tool(dbagent, own, "describe_table", table=index)["text"]

    # A reader that leaves early frees its scroll.
    assert tool(dbagent, own, "query", "--data-limit", 5, sql="{}")["data"]["truncated"]
    stats = dbagent("query", "--db", own, "--json", f"GET /{index}/_stats/search").stdout
    row = json.loads(stats)["rows"][0]
    assert [row[f"_all.total.search.scroll_{part}"] for part in ("total", "current")] == [1, 0]

    # The rewritten query quotes the terms of the index.
    fuzzy = '{"query": {"fuzzy": {"email": "p1234y"}}}'
    assert "p1234x" in dbagent("plan", "--db", own, "--json", fuzzy).stdout
    assert "p1234x" not in tool(dbagent, own, "explain_query", sql=fuzzy)["text"]

    refusal = tool(dbagent, url, "query", "--scope", "other", status=3, sql='{"index": "test_*"}')
    assert index not in refusal["text"]

    # A bound value is only ever a value.
    found = tool(dbagent, own, "execute_database_query", query='{"query": {"term": {"n": ?}}}',
                 params=[7])
    assert found["data"]["rows"][0]["n"] == 7
    for query, value, message in [
            (f'{{"index": ["{index}", ?]}}', index, "as text"),
            ('{"aggs": {"x": {"terms": {"field": ?}}}}', "email.keyword", "must be text"),
            ('{"query": ?}', {"match_all": {}}, "parsing_exception")]:
        assert message in tool(dbagent, own, "execute_database_query", status=None, query=query,
                               params=[value])["text"]

    dbagent("query", "--db", own, f"DELETE /{index}", status=3)
    failed = dbagent("query", "--db", own, "--allow-writes", status=1, *[
        f'POST /{index}/_bulk\n{{"index": {{}}}}\n{{"n": 1}}\n{{"index": {{}}}}\n{{"n": "x"}}'])
    assert "1 of the 2 items failed" in failed.stderr


@pytest.mark.parametrize("login, header", [
    ("{}?api_key=a2V5", "ApiKey a2V5"), ("me:pw@{}", "Basic bWU6cHc="), ("{}", None)])
def test_signing_in(dbagent, elasticsearch, login, header):
    elasticsearch.replies = [GREETING, (200, HIT)]
    dbagent("query", "--db", "elastic://" + login.format(elasticsearch.host), '{"size": 1}')
    assert elasticsearch.keys == [header, header]


def test_an_account_that_may_only_search(dbagent, elasticsearch):
    elasticsearch.replies = [(403, {"error": {"type": "security_exception"}}), (200, HIT)]
    done = dbagent("query", "--db", f"elastic://{elasticsearch.host}", "--json", '{"size": 1}')
    assert json.loads(done.stdout)["rows"] == [{"_id": "1", "a": 1}]


@pytest.mark.parametrize("replies, message", [
    ([(401, {"error": {"reason": "unable to authenticate"}})], "Cannot log in"),
    ([(200, {"name": "something else"})], "another kind of server"),
    ([GREETING, (200, {"timed_out": True, **HIT})], "incomplete"),
    ([GREETING, (200, {"_shards": {"failures": [{"reason": {"type": "t", "reason": "node left"}}]},
                       **HIT})], "node left"),
], ids=["password", "other-server", "timed-out", "failed-shard"])
def test_failures(dbagent, elasticsearch, replies, message):
    elasticsearch.replies = replies
    done = dbagent("query", "--db", f"elastic://{elasticsearch.host}", '{"size": 1}', status=None)
    assert done.returncode != 0 and message in done.stderr and done.stdout == ""


def test_an_ailing_cluster(dbagent, elasticsearch):
    elasticsearch.replies = [GREETING, *((200, body) for body in [
        {"status": "red", "number_of_nodes": 2},
        [{"name": "one", "heap.percent": "95", "disk.used_percent": "96.5", "disk.avail": "1000"}],
        [{"index": "logs", "health": "red", "pri": "1", "docs.count": "10",
          "docs.deleted": "200000", "pri.store.size": str(60 << 30)}],
        [{"task_id": "abc:7", "node": "one", "running_time_ns": str(90 * 10**9)}]])]
    report = json.loads(dbagent("health", "--db", f"elastic://{elasticsearch.host}", "--json",
                                status=None).stdout)
    assert report["server"] == "Elasticsearch 8.13.0"
    findings = {finding["kind"]: finding for finding in report["findings"]}
    assert set(findings) == {"missing_shards", "red_index", "full_disk", "full_heap", "long_search",
                             "large_shards", "deleted_documents"}
    assert findings["long_search"]["sql"] == "POST /_tasks/abc:7/_cancel"
