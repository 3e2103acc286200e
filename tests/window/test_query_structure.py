"""A query's Structure page describes the tables that it reads."""

from support.grid import Grid
from support.mongodb import scratch_database


def check_structure(window, query, column):
    window.find("orders", "tree item")
    window.activate("win.run-sql", f"'{query}'")
    Grid(window, "2 rows")
    assert not any(window.search(containing=column))
    window.click("Structure")
    window.find(containing=column)


def test_in_sql(launch, shop):
    check_structure(launch(shop), "WITH o AS (SELECT total FROM orders) SELECT * FROM o LIMIT 2",
                    "customer_id")


def test_in_another_language(launch, dbagent):
    with scratch_database(dbagent, "db.orders.insertMany([{n: 1, coupon: 5}, {n: 2}])") as url:
        check_structure(launch("--db", url), "db.orders.find({}, {n: 1})", "coupon")
