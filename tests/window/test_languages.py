"""The editor in an engine's own language."""

from gi.repository import GLib

from support.mongodb import scratch_database

ORDERS = "db.orders.insertMany([{total: 5, customer: {town: 'Oslo'}}, {total: 7}])"


def complete(window, typed, offered):
    window.type(typed)
    window.find(offered, within=window.find("SQL Editor"))
    window.key("Tab")


def wait_text(window, text):
    window.wait(lambda: any(editor.text == text for editor in window.search("SQL Editor")),
                f"an editor with {text!r}")


def test_a_pipeline_is_completed_run_and_commented_out(launch, dbagent):
    with scratch_database(dbagent, ORDERS) as url:
        window = launch("--db", url)
        window.activate("win.open-sql", GLib.Variant("s", "").print_(False))
        wait_text(window, "")
        complete(window, "db.or", "orders")
        complete(window, ".ag", "aggregate")
        complete(window, "([{$ma", "$match")
        complete(window, ': {"customer.t', "customer.town")
        window.type('": "Oslo"}}])')
        pipeline = 'db.orders.aggregate([{$match: {"customer.town": "Oslo"}}])'
        wait_text(window, pipeline)

        window.key("ctrl+Return")
        window.find(role="label", containing="1 row")
        window.key("ctrl+slash")
        wait_text(window, "// " + pipeline)
        window.key("ctrl+slash")
        wait_text(window, pipeline)
