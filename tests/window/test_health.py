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
    database.execute("PRAGMA synchronous = OFF")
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
    database.execute("VACUUM")
    window.click("Check Again")
    window.find("In Good Shape")

    database.execute("CREATE INDEX by_customer ON orders (customer_id)")
    window.click("Deep Scan")
    window.find("No Problems Found")
    window.find("7 checks passed")


def test_failure_cancellation_and_trying_an_index(launch, shop):
    # The integrity check computes this column for every row, which would take many minutes.
    writer = sqlite3.connect(shop, isolation_level=None)
    writer.executescript("""
        CREATE TABLE heavy AS WITH c (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 500000)
          SELECT n FROM c;
        PRAGMA writable_schema = ON;
        UPDATE sqlite_schema SET sql = 'CREATE TABLE heavy (n, x AS (hex(zeroblob(99999 + n)))
          NOT NULL)' WHERE name = 'heavy'""")
    window = launch("--db", shop, "--timeout-ms", 600000)
    window.find("orders")
    writer.execute("BEGIN EXCLUSIVE")
    window.activate("win.show-health")
    window.find("Cannot Check the Database")
    writer.execute("ROLLBACK")
    window.click("Check Again")

    window.click("Deep Scan")
    window.click("Cancel")
    window.wait(lambda: window.find("Deep Scan", role="button").has("sensitive"))
    window.find(containing="Checked at")

    window.click("Try the Index")
    window.find(role="text box", containing="CREATE INDEX orders_customer_id_idx")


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
        window.click("Raw Plan")
        window.find("Raw Plan", containing="(visits.id = 7)")


def test_a_statement_that_raised_no_finding_leads_to_its_plan(launch):
    workload = """
    CREATE EXTENSION pg_stat_statements;
    CREATE TABLE visits AS SELECT n AS id FROM generate_series(1, 10) AS n;
    SELECT pg_sleep(0.2);
    SELECT count(*)
      FROM visits WHERE id = 1;
    """
    with scratch_database(workload) as url:
        window = launch("--db", url)
        window.find(containing="Show a few rows from visits")
        window.activate("win.show-health")
        window.point(window.find("Top Statements", role="label"))
        button = window.find(role="combo box").children[0]
        window.click(button.name, within=button.parent)
        window.find("SELECT count(*) FROM visits WHERE id = $1")
        window.key("Down", "Return")
        window.find(containing="SELECT count(*)\n")
        window.find("Value of $1").set_text("7")
        window.click("Show Plan")
        window.click("Raw Plan")
        window.find("Raw Plan", containing="(visits.id = 7)")
