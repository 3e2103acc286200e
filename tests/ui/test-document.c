#include "base/dba-markdown.h"
#include "knowledge/dba-dictionary.h"
#include "sql/dba-quote.h"
#include "support/test-database.h"
#include "ui/document/dba-document.h"
#include "ui/markdown/dba-markdown.h"

static const char *const awkward[] = {
  "order_items",     "_a_ *b* **c** ~~d~~", "a|b",     "a\\|b",
  "`a` ``b",         "<b>x</b> &amp;",      "- item",  "1. item",
  "> quoted",        "# heading #",         "---",     "[a](http://example.com/a_b_)",
  "www.example.com", "![a](b.png)",         "ends \\", "+",
};

/* As the window would show it, if only code is marked up. */
static void
assert_shows (const char *markup, const char *text)
{
  g_autoptr (GRegex) code = g_regex_new ("</?span[^>]*>", 0, 0, NULL);
  g_autofree char *shown = g_regex_replace_literal (code, markup, -1, 0, "", 0, NULL);
  g_autofree char *expected = g_markup_escape_text (text, -1);

  g_assert_cmpstr (shown, ==, expected);
}

static void
test_text_stays_text (DbaTestDatabase *database)
{
  g_autoptr (DbaGuard) guard = dba_guard_new ("odd", database->connection, NULL, NULL);
  const DbaDialect *dialect = &dba_dialect_postgres;

  for (gsize i = 0; i < G_N_ELEMENTS (awkward); i++)
    {
      g_autofree char *name = dba_sql_quote_name (dialect, awkward[i]);

      dba_test_execute (database->connection, "CREATE TABLE %s (%s int)", name, name);
      dba_test_execute (database->connection, "COMMENT ON TABLE %s IS $$%s$$", name, awkward[i]);
      dba_test_execute (database->connection, "COMMENT ON COLUMN %s.%s IS $$a\n%s$$", name, name,
                        awkward[i]);
    }

  for (gsize i = 0; i < G_N_ELEMENTS (awkward); i++)
    {
      g_autofree char *name = dba_sql_quote_name (dialect, awkward[i]);
      g_autoptr (DbaDocument) document =
          dba_document_new_dictionary (guard, (const char *[]){ name, NULL }, NULL, NULL, NULL);
      g_autofree char *markdown = dba_document_to_markdown (document, NULL);
      g_autoptr (GPtrArray) parsed = dba_markdown_parse (markdown);
      g_autofree char *comment = g_strconcat ("a ", awkward[i], NULL);
      DbaBlock **blocks = (DbaBlock **) parsed->pdata;

      g_assert_cmpuint (parsed->len, ==, 4);
      assert_shows (blocks[0]->text, awkward[i]);
      assert_shows (blocks[2]->text, awkward[i]);
      g_assert_true (blocks[2]->indent == 0 && !blocks[2]->quoted);
      g_assert_cmpuint (blocks[3]->cells->len, ==, 6);
      assert_shows (blocks[3]->cells->pdata[3], awkward[i]);
      assert_shows (blocks[3]->cells->pdata[5], comment);
    }
}

static void
test_prose_has_no_links (void)
{
  const char *sent = "![a](http://example.com/x) \\[b](c) <img src=x> www.example.com";
  g_autoptr (GString) markdown = g_string_new (NULL);
  g_autoptr (GPtrArray) parsed = NULL;
  DbaBlock **blocks = NULL;

  dba_markdown_append_prose (markdown, sent);
  dba_markdown_append_prose (markdown, "\n\n- **Bold**\n\n```\n\n# Next");
  parsed = dba_markdown_parse (markdown->str);
  blocks = (DbaBlock **) parsed->pdata;

  g_assert_cmpuint (parsed->len, ==, 4);
  assert_shows (blocks[0]->text, sent);
  g_assert_cmpstr (blocks[1]->text, ==, "<b>Bold</b>");
  g_assert_cmpint (blocks[3]->kind, ==, DBA_BLOCK_HEADING);
}

static void
test_search (DbaTestDatabase *database)
{
  static const char *const cases[][2] = {
    { "ITEMS", "items,bins items,orders," }, { "bins_items", "bins items," },
    { "orders.größe", "orders," },           { "GRÖSSE", "orders," },
    { "shelf_no", "bins items," },           { "no_shelf", "" },
  };
  g_autoptr (DbaGuard) guard = dba_guard_new ("shop", database->connection, NULL, NULL);
  g_autoptr (DbaDocument) whole = NULL;
  g_autoptr (DbaCatalog) catalog = NULL;
  g_autofree char *exported = NULL, *printed = NULL;

  dba_test_execute (database->connection, "CREATE TABLE orders (n_items int, Größe int)");
  dba_test_execute (database->connection, "CREATE TABLE bins_items (shelf_no int)");
  dba_test_execute (database->connection, "CREATE TABLE items (label text)");
  whole = dba_document_new_dictionary (guard, NULL, NULL, NULL, NULL);
  catalog = dba_guard_load_catalog (guard, FALSE, NULL, NULL);
  exported = dba_document_to_markdown (whole, NULL);
  printed = dba_dictionary_dup_documentation (guard, catalog, NULL);
  g_assert_cmpstr (exported, ==, printed);

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (DbaDocument) found = dba_document_search (whole, cases[i][0]);
      g_autoptr (GString) names = g_string_new (NULL);

      for (guint t = 0; t < found->topics->len; t++)
        g_string_append_printf (names, "%s,", ((DbaTopic *) found->topics->pdata[t])->heading + 3);
      g_assert_cmpstr (names->str, ==, cases[i][1]);
    }
}

int
main (int argc, char **argv)
{
  dba_test_init (&argc, &argv);
  dba_test_add_database ("/document/text-stays-text", "postgres", test_text_stays_text);
  g_test_add_func ("/document/prose-has-no-links", test_prose_has_no_links);
  dba_test_add_database ("/document/search", "sqlite", test_search);

  return g_test_run ();
}
