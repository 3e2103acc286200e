"""A DBA reaches PostgreSQL through SSH, reads the health report and builds the index it advises."""

import os
import shutil
import subprocess
from urllib.parse import urlsplit

from support.postgres import psql, scratch_database

PASSPHRASE = "open sesame"
SHOP = """
CREATE EXTENSION pg_stat_statements;
CREATE TABLE orders (id integer PRIMARY KEY, reference text, total numeric(10, 2));
INSERT INTO orders SELECT n, 'R' || n, n % 500 FROM generate_series(1, 200000) AS n;
ANALYZE;
""" + "SELECT * FROM orders WHERE reference = 'R7';" * 15
FINDING = "A frequent filter on orders (reference) has no index"


def lock_key(path):
    shutil.copy(os.environ["DBA_TEST_SSH_KEY"], path)
    subprocess.run(["ssh-keygen", "-qp", "-N", PASSPHRASE, "-f", path], check=True,
                   stdout=subprocess.DEVNULL)
    return path


def connect(window, url, gateway, key, button="Connect"):
    parts = urlsplit(url)
    window.activate("win.connect")
    dialog = window.wait(lambda: window.root.children[1:], "the dialog")[0]
    window.click("SSH Tunnel", within=dialog)
    for name, text in [("Host or Socket", "localhost"), ("Port (Usually 5432)", parts.port),
                       ("Database", parts.path[1:]), ("User", parts.username),
                       ("Password", parts.password), ("SSH Host, Such as me@gateway:22", gateway),
                       ("Private Key (Optional)", key), ("Name", "Shop")]:
        window.find(name, "text box", within=dialog).set_text(str(text))
    window.click(button, within=dialog)

    question = window.find("Password Needed", "dialog")
    window.find(containing="Enter passphrase for key", within=question)
    window.find("Password", within=question).set_text(PASSPHRASE)
    window.click("Connect", within=question)


def test_a_test_of_the_connection_asks_too(launch, gateway, keyring, tmp_path):
    with scratch_database("") as url:
        window = launch()
        connect(window, url, gateway, lock_key(tmp_path / "key"), "Test")
        window.find(containing="PostgreSQL 1")


def test_from_the_dialog_to_a_faster_query(launch, gateway, keyring, environment, tmp_path):
    del environment["OLLAMA_BASE_URL"]  # which would choose a provider
    with scratch_database(SHOP) as url:
        window = launch()
        connect(window, url, gateway, lock_key(tmp_path / "key"))
        window.find("orders", "tree item")

        window.click("Health")
        window.find(FINDING, "label")
        window.find("Value of $1").set_text("R7")
        window.click("Try the Index")
        window.find("It should help")
        window.find(containing="With the extension HypoPG")

        window.click("Create Index…")
        window.find("This connection is read-only")
        window.click("Safety Settings")
        window.click("Allow Writes")
        window.wait_gone("This connection is read-only")
        window.key("Escape")
        window.wait_gone(containing="Safety of")
        window.click("Create Index…")
        window.click("Create")
        window.find(containing="The index “orders_reference_idx” was built. The query took")
        assert "using orders_reference_idx" in psql(
            url, "EXPLAIN SELECT * FROM orders WHERE reference = 'R7'")
        window.click("Compare Plans")
        window.click("Table of Steps")
        window.find(containing="using orders_reference_idx")

        window.click("Health")
        window.find(containing="Checked at")
        window.wait_gone(FINDING)
        window.close()

        for path in (tmp_path / "home").rglob("*"):
            assert not path.is_file() or PASSPHRASE.encode() not in path.read_bytes(), path
        window = launch()
        window.find("orders", "tree item")
        window.close()
