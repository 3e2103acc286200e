"""A developer with no model explores 2,000 tables, reads the diagram and exports a dictionary."""

import re

from support.documents import export
from support.postgres import scratch_database

SCHEMAS = ("public", "billing", "stock", "sales")


def write_schema():
    """In each schema, 50 families of ten tables. The head of each refers to one table of all."""
    yield "SET synchronous_commit = off; CREATE TABLE tenant (id integer PRIMARY KEY);"
    for schema in SCHEMAS:
        yield f"CREATE SCHEMA IF NOT EXISTS {schema};"
        for family in range(50):
            head = f"{schema}.item{family}"
            yield f"""CREATE TABLE {head} (id int PRIMARY KEY, tenant_id int REFERENCES tenant);
                      COMMENT ON TABLE {head} IS 'Item {family} of {schema} <b>|';"""
            for part in range(9 - (head == "public.item0")):
                yield f"CREATE TABLE {head}_part{part} (item_id integer REFERENCES {head});"
    yield "COMMENT ON COLUMN stock.item7.tenant_id IS 'Who pays the storage';"


def test_from_the_tree_to_a_dictionary(launch, environment, tmp_path):
    del environment["OLLAMA_BASE_URL"]  # which would choose a provider
    with scratch_database("\n".join(write_schema())) as url:
        window = launch("--db", url)
        window.find("billing")
        window.activate("win.search-schema")
        window.type("storage")
        window.find(containing="tenant_id")

        window.click("Diagram")
        window.find("Diagram of 2000 tables and 1999 foreign keys")
        window.point(window.find(role="combo box"))
        window.find("sales", "label")
        window.key("Down", "Return")
        canvas = window.find("Diagram of 500 tables and 450 foreign keys")
        window.find("Find a Table in the Diagram").set_text("item12")
        window.find("item12 · Item 12 of billing <b>|")
        window.click("Neighbours")
        window.find("Diagram of 11 tables and 10 foreign keys")
        assert "tenant_id refers to public.tenant" in canvas.description

        window.activate("win.show-dictionary")
        window.find(containing="2000 tables", within=window.find("Document"))
        page = export(window, "HTML", tmp_path / "dictionary.html")
        window.close()

    anchors = re.findall(r'<h2><a id="([^"]+)">', page)
    assert len(set(anchors)) == 2000
    assert set(re.findall(r'href="#([^"]+)"', page)) == set(anchors)
    assert '<a href="#tenant"><code>tenant.id</code></a>' in page
    assert "Item 12 of billing &lt;b&gt;|" in page and "Who pays the storage" in page
