"""The Health page, through the real window."""

import sqlite3

from support.model_server import say
from support.postgres import scratch_database

WORKLOAD = """
CREATE EXTENSION pg_stat_statements;
CREATE TABLE visits AS SELECT n AS id FROM generate_series(1, 10) AS n;
""" + "SELECT pg_sleep(0.11) FROM visits WHERE id = 1;" * 5


def test_from_many_findings_to_none(launch, shop):
    database = sqlite3.connect(shop)
    for number in range(300):
        database.execute(f'CREATE INDEX "z <b>{number:03}" ON orders (placed)')
    window = launch("--db", shop)
    window.click("Health")
    window.find("300 warnings, 1 suggestion")
    window.find("Index z <b>000 on orders is a duplicate", role="label")
    window.find('DROP INDEX "z <b>000";')

    window.point(window.find("296 More Like These", role="label"))
    window.find("276 More Like These")
    window.find(containing="z <b>023")

    for number in range(300):
        database.execute(f'DROP INDEX "z <b>{number:03}"')
    window.click("Check Again")
    window.find("In Good Shape")

    database.execute("CREATE INDEX by_customer ON orders (customer_id)")
    window.click("Deep Scan")
    window.find("No Problems Found")
    window.find("7 checks passed")


def test_cancel_and_try_an_index(launch, shop):
    window = launch("--db", shop)
    window.find("orders")
    writer = sqlite3.connect(shop, isolation_level=None)
    writer.execute("BEGIN EXCLUSIVE")
    window.activate("win.show-health")
    window.find("Cannot Check the Database")

    window.click("Check Again")
    window.click("Cancel")
    window.find("Check Cancelled")

    writer.execute("ROLLBACK")
    window.click("Check Again")
    window.click("Try the Index")
    window.wait_gone("In Good Shape")
    window.find(containing="CREATE INDEX orders_customer_id_idx")


def test_a_slow_statement_leads_to_its_plan_and_the_agent(launch, model):
    with scratch_database(WORKLOAD) as url:
        model.script(say("It sleeps."))
        window = launch("--db", url, *model.flags)
        window.activate("win.show-health")
        window.click("Ask the Agent")
        window.find(containing="It sleeps.")
        assert "pg_sleep($1)" in str(model.requests[0])

        window.find("Value of $1").set_text("0")
        window.find("Value of $2").set_text("7")
        window.click("Show Plan")
        window.find(containing="Seq Scan")
