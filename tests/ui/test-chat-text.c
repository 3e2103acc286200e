#include "app/dba-text.h"
#include "db/dba-catalog-private.h"
#include "support/test-support.h"
#include "ui/chat/dba-completion.h"
#include "ui/chat/dba-request-log.h"
#include "ui/chat/dba-starters.h"
#include "ui/common/dba-wording.h"

static void
assert_text (char *text, const char *expected)
{
  g_assert_cmpstr (text, ==, expected);
  g_free (text);
}

static void
assert_texts (GStrv texts, const char *expected)
{
  assert_text (g_strjoinv ("|", texts), expected);
  g_strfreev (texts);
}

static void
test_usage (void)
{
  assert_text (dba_wording_usage (&(DbaUsage){ 0 }), "0 tokens · $0.00");
  assert_text (dba_wording_usage (&(DbaUsage){ 12000, 400, .cost = 0.031 }),
               "12.4k tokens · $0.03");
  assert_text (dba_wording_usage (&(DbaUsage){ 9, 1, .cost = 0.0004 }), "10 tokens · <$0.01");
  assert_text (dba_wording_usage (&(DbaUsage){ 999990, 0, .cost = -1 }),
               "1.0M tokens · cost unknown");
  assert_text (dba_wording_usage (&(DbaUsage){ -1, -1, .cost = -1 }),
               "Tokens unknown · cost unknown");
}

static void
test_times (void)
{
  g_autoptr (GTimeZone) zone = g_time_zone_new_offset (5 * 3600 + 1800);
  g_autoptr (GDateTime) now = g_date_time_new (zone, 2025, 3, 12, 0, 30, 0);
  gint64 time = g_date_time_to_unix (now) * G_USEC_PER_SEC;

  assert_text (dba_wording_time (time - 20 * G_TIME_SPAN_MINUTE, now), "00:10");
  assert_text (dba_wording_time (time - G_TIME_SPAN_HOUR, now), "Yesterday");
  assert_text (dba_wording_time (time - 3 * G_TIME_SPAN_DAY, now), "Sunday");
  assert_text (dba_wording_time (time - 7 * G_TIME_SPAN_DAY, now), "5 Mar");
  assert_text (dba_wording_time (time - 365 * G_TIME_SPAN_DAY, now), "12 Mar 2024");
  assert_text (dba_wording_duration (4200), "4 ms");
  assert_text (dba_wording_duration (125 * G_TIME_SPAN_SECOND), "2 min 5 s");
}

static void
test_excerpt (void)
{
  assert_text (dba_text_shorten ("  SELECT a,\n\t b\n", 40), "SELECT a, b");
  assert_text (dba_text_shorten ("ééééé", 3), "ééé…");
}

/* @columns are "name type", with commas between. */
static DbaTable *
add_table (DbaCatalog *catalog, const char *schema, const char *name, const char *columns)
{
  DbaTable *table = dba_catalog_add_table (catalog, schema, name, 0);
  g_auto (GStrv) words = g_strsplit_set (columns, " ,", -1);

  for (guint i = 0; words[i] != NULL; i += 2)
    *dba_table_add_column (table) = (DbaTableColumn){ dba_catalog_keep (catalog, words[i], -1), "",
                                                      dba_kind_for_type (words[i + 1]) };

  return table;
}

static DbaCatalog *
new_catalog (void)
{
  DbaCatalog *catalog = dba_catalog_new (&dba_dialect_sqlite);
  DbaTable *invoices = add_table (catalog, "main", "Invoice",
                                  "InvoiceDate datetime,BillingCountry text,Total numeric");

  dba_table_add_foreign_key (invoices)->target_table = "Customer";
  add_table (catalog, "main", "Customer", "Name text");
  add_table (catalog, "main", "InvoiceLine", "Quantity integer");
  add_table (catalog, "main", "Bad invoice", "Note text");
  add_table (catalog, "old", "Invoice", "Note text");
  catalog->default_schema = "main";
  dba_catalog_sort (catalog);

  return catalog;
}

static void
test_starters (void)
{
  g_autoptr (DbaCatalog) catalog = new_catalog ();
  g_autoptr (DbaCatalog) small = dba_catalog_new (&dba_dialect_sqlite);

  assert_texts (dba_chat_suggest_questions (catalog),
                "What is in this database?|Rank customers by the total of their invoices|"
                "Chart invoices by month|Break down invoices by billing country");
  assert_texts (dba_chat_suggest_questions (small), "");
  add_table (small, "main", "field_notes", "body text");
  assert_texts (dba_chat_suggest_questions (small),
                "What is in this database?|Show a few rows from field_notes");
}

static void
assert_completions (const char *typed, const char *expected)
{
  g_autoptr (DbaCatalog) catalog = new_catalog ();
  guint n_replaced = 0;
  g_autoptr (GPtrArray) found = dba_chat_complete (typed, catalog, NULL, &n_replaced);
  g_autoptr (GStrvBuilder) texts = g_strv_builder_new ();

  for (guint i = 0; i < found->len; i++)
    g_strv_builder_add (texts, ((DbaCompletion *) found->pdata[i])->text);
  assert_texts (g_strv_builder_end (texts), expected);
}

static void
test_completions (void)
{
  assert_completions ("sum of @invoice", "@Invoice|@old.Invoice|@InvoiceLine|@\"Bad invoice\"");
  assert_completions ("(@OLD.", "@old.Invoice");
  assert_completions ("write to me@cust", "");
  assert_completions ("@cust ", "");
  assert_completions ("/mo", "/model");
  assert_completions ("a /mo", "");
}

static void
test_request_outline (void)
{
  g_autoptr (GPtrArray) log = dba_request_log_new ();
  const char *body = "{\"n\":1,\"m\":[{\"role\":\"user\",\"text\":\"a\\nb\"}],\"e\":[],\"z\":null}";

  dba_request_log_add (log, 0, "https://api.example.com/v1/chat", body);
  assert_text (dba_sent_request_dup_host (log->pdata[0]), "api.example.com");
  assert_texts (dba_sent_request_split (log->pdata[0], TRUE), body);
  assert_texts (dba_sent_request_split (log->pdata[0], FALSE),
                "n: 1\nm: \n  • role: user\n    text: \n      a\n      b\ne: []\nz: null");
}

static void
test_request_limit (void)
{
  g_autoptr (GPtrArray) log = dba_request_log_new ();
  g_autofree char *body = g_strnfill (30 << 20, 'x');

  for (guint i = 0; i < 3; i++)
    dba_request_log_add (log, i, "http://127.0.0.1:8080/", body);
  g_assert_cmpuint (log->len, ==, 2);
  g_assert_cmpuint (((DbaSentRequest *) log->pdata[0])->question, ==, 1);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/chat/format/usage", test_usage);
  g_test_add_func ("/chat/format/times", test_times);
  g_test_add_func ("/chat/format/excerpt", test_excerpt);
  g_test_add_func ("/chat/starters", test_starters);
  g_test_add_func ("/chat/completions", test_completions);
  g_test_add_func ("/chat/requests/outline", test_request_outline);
  g_test_add_func ("/chat/requests/limit", test_request_limit);

  return g_test_run ();
}
