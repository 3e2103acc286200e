"""The window in German."""


def test_the_tables_are_listed_without_a_model(german, launch, shop, environment):
    del environment["OLLAMA_BASE_URL"]  # which would choose a provider
    window = launch("--db", shop)
    window.click("Tabellen auflisten")
    window.find(containing="hat 3 Tabellen und Sichten")

    # Longer words once made the sidebar twice as wide.
    assert window.find("Unterhaltung").extents[0] < 400
