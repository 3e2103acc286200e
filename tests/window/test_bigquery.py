"""BigQuery in the real window, against the fake."""

from support.bigquery_fake import FakeBigQuery, rows


def test_a_table_is_browsed_for_free_and_a_query_shows_its_cost(launch, request):
    fake = FakeBigQuery(pages=[rows(["1704067200000000", "7"])])
    request.addfinalizer(fake.close)
    fake.add_table("visits", {"seen": "TIMESTAMP", "shop": "INTEGER"}, numRows="900",
                   timePartitioning={"type": "DAY", "field": "seen"},
                   clustering={"fields": ["shop"]})
    fake.fields = fake.tables["visits"]["schema"]["fields"]
    window = launch("--db", f"bigquery://shop/sales?endpoint={fake.endpoint}")

    window.point(window.find("visits", "tree item"), button=3)
    window.click("Show Structure")
    window.find(containing="PARTITION BY TIMESTAMP_TRUNC(seen, DAY)\nCLUSTER BY shop")
    window.point(window.find("visits", "tree item"), clicks=2)
    window.find(containing="free, as a preview")
    assert not fake.asked("insert")

    window.activate("win.run-sql", "'SELECT * FROM visits WHERE shop = 7'")
    window.find(containing="GB, about $0.01")
