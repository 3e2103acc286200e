/* What every engine must do; see README.md. */

#include "guard/dba-guard-health.h"
#include "guard/dba-guard-plan.h"
#include "guard/dba-guard-validate.h"
#include "sql/dba-selection.h"
#include "support/test-subject.h"

#define MIN_GUARD_CASES 15
#define CUT 10

/* Set up by the first test of a file, and kept for its others. */
static DbaTestSubject *subject;
static const char *subject_name;

static DbaConnection *
get_connection (void)
{
  return dba_guard_get_connection (subject->guard);
}

static gboolean
succeeded (const DbaTestCase *c, const GError *error)
{
  g_autofree char *text = error != NULL ? dba_error_describe (error) : NULL;

  if (error != NULL)
    dba_test_report ("%s\n  failed: %s", c->text->str, text);

  return error == NULL;
}

static DbaReading *
try_read (const char *query, guint64 limit, GError **error)
{
  return dba_guard_read (subject->guard,
                         &(DbaGuardRequest){ query, .data_limit = limit, .max_rows = 100 }, NULL,
                         error);
}

static DbaReading *
read_rows (const DbaTestCase *c, guint64 limit)
{
  g_autoptr (GError) error = NULL;
  DbaReading *reading = try_read (c->text->str, limit, &error);

  return succeeded (c, error) ? reading : NULL;
}

static DbaResult *
pick_columns (DbaResult *rows, GStrv names)
{
  guint n_picked = g_strv_length (names);
  g_autofree guint *places = g_new0 (guint, n_picked);
  g_autofree DbaColumn *columns = g_new0 (DbaColumn, n_picked);
  g_autofree DbaCell *cells = g_new0 (DbaCell, n_picked);
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  DbaResult *picked = NULL;

  for (guint i = 0; i < n_picked; i++)
    {
      while (places[i] < dba_result_get_n_columns (rows)
             && !g_str_equal (dba_result_get_columns (rows)[places[i]].name, names[i]))
        places[i]++;
      if (places[i] == dba_result_get_n_columns (rows))
        return NULL;
      columns[i] = dba_result_get_columns (rows)[places[i]];
    }

  picked = dba_result_new (columns, n_picked);
  for (guint64 row = 0; row < dba_result_get_n_rows (rows); row++)
    {
      for (guint i = 0; i < n_picked; i++)
        cells[i] = dba_row_reader_get (reader, row)[places[i]];
      dba_result_append (picked, cells, NULL);
    }

  dba_result_finish (picked, DBA_RESULT_COMPLETE, 0);
  return picked;
}

static void
expect_rows (const DbaTestCase *c, DbaResult *rows)
{
  g_autoptr (DbaResult) picked =
      c->columns != NULL ? pick_columns (rows, c->columns) : g_object_ref (rows);
  g_autofree char *shown = picked != NULL ? dba_test_show_rows (picked) : NULL;

  if (shown == NULL || g_strcmp0 (shown, c->expected) != 0)
    dba_test_report ("%s\n  gave: %s\n   not: %s", c->text->str, shown ?: "(a column too few)",
                     c->expected);
}

static void
demand_values (const DbaTestCase *c)
{
  g_autoptr (DbaReading) reading = read_rows (c, 0);

  if (reading != NULL)
    expect_rows (c, reading->rows);
}

static void
demand_names (const DbaTestCase *c)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaCatalog) catalog = dba_guard_load_catalog (subject->guard, FALSE, NULL, &error);
  const DbaTable *table = NULL;
  g_autofree char *query = NULL;
  g_autoptr (DbaReading) reading = NULL;

  if (catalog != NULL)
    table = dba_catalog_find_table (catalog, c->text->str, &error);
  if (!succeeded (c, error) || table == NULL)
    return;

  g_assert_nonnull (c->columns);
  for (char **name = c->columns; *name != NULL; name++)
    if (dba_table_get_column (table, *name) == NULL)
      dba_test_report ("The catalog's %s has no column %s", table->name, *name);

  query = dba_selection_dup_query (
      &(DbaSelection){ table->schema, table->name, (const char *const *) c->columns, CUT },
      catalog->dialect);
  reading = try_read (query, CUT, &error);
  if (succeeded (c, error))
    expect_rows (c, reading->rows);
}

static void
expect_count (const DbaTestCase *c, guint64 limit, guint64 n_rows, DbaResultState state)
{
  g_autoptr (DbaReading) reading = read_rows (c, limit);

  if (reading == NULL)
    return;

  g_assert_cmpuint (dba_result_get_n_rows (reading->rows), ==, n_rows);
  g_assert_cmpint (dba_result_get_state (reading->rows), ==, state);
}

static void
demand_empty (const DbaTestCase *c)
{
  expect_count (c, 0, 0, DBA_RESULT_COMPLETE);
}

static void
demand_paging (const DbaTestCase *c)
{
  expect_count (c, CUT, CUT, DBA_RESULT_TRUNCATED);
  expect_count (c, 0, g_ascii_strtoull (c->expected, NULL, 10), DBA_RESULT_COMPLETE);
}

static DbaResult *
fetch (const DbaStatement *statement, GError **error)
{
  g_autoptr (DbaSession) session =
      dba_connection_begin (get_connection (), DBA_SESSION_READ, NULL, error);

  return session != NULL ? dba_session_fetch (session, statement, 0, NULL, error) : NULL;
}

static void
demand_parameters (const DbaTestCase *c)
{
  g_autofree DbaCell *cells = g_new0 (DbaCell, c->parameters->len + 1);
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaReading) reading = NULL;

  g_assert_cmpuint (c->parameters->len, >, 0);
  for (guint i = 0; i < c->parameters->len; i++)
    cells[i] =
        (DbaCell){ c->parameters->pdata[i], strlen (c->parameters->pdata[i]), DBA_KIND_TEXT };

  reading = dba_guard_read (
      subject->guard,
      &(DbaGuardRequest){ c->text->str, .parameters = cells, .n_parameters = c->parameters->len },
      NULL, &error);
  if (succeeded (c, error))
    expect_rows (c, reading->rows);
}

static void
demand_all (const char *kind, void (*demand) (const DbaTestCase *c))
{
  g_autoptr (GPtrArray) cases = dba_test_sections_list (subject->sections, kind);

  if (cases == NULL || cases->len == 0)
    dba_test_report ("There are no cases of the kind “%s”", kind);

  for (guint i = 0; cases != NULL && i < cases->len; i++)
    demand (cases->pdata[i]);
}

/* Waits until the server is running the statement, or is not. */
static void
observe (const DbaTestCase *c, gboolean is_running)
{
  gint64 deadline = g_get_monotonic_time () + 20 * G_TIME_SPAN_SECOND;
  g_autoptr (DbaConnection) observer = NULL;

  if (g_str_has_prefix (c->expected, "unseen: "))
    {
      g_usleep (is_running ? 300 * G_TIME_SPAN_MILLISECOND : 0);
      return;
    }

  observer = dba_connection_new (dba_connection_get_address (get_connection ()));
  for (; g_get_monotonic_time () < deadline; g_usleep (20 * G_TIME_SPAN_MILLISECOND))
    {
      g_autoptr (GError) error = NULL;
      g_autofree char *rows =
          dba_test_run (observer, DBA_SESSION_OWN, &(DbaStatement){ c->expected }, NULL, &error);

      if (!succeeded (c, error)
          || (c->parameters->len > 0 ? strstr (rows, c->parameters->pdata[0]) != NULL
                                     : *rows != '\0')
                 == is_running)
        return;
    }

  dba_test_report ("%s\n  was %s on the server", c->text->str,
                   is_running ? "never seen" : "left running");
}

static void
demand_slow (const DbaTestCase *c)
{
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  DbaTestJob *job =
      dba_test_job_start (get_connection (), DBA_SESSION_READ, c->text->str, cancellable);
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaResult) rows = NULL;

  observe (c, TRUE);
  g_cancellable_cancel (cancellable);
  error = dba_test_job_join (job);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  observe (c, FALSE);

  g_clear_error (&error);
  rows = fetch (&(DbaStatement){ c->text->str, .timeout_ms = 500 }, &error);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT);
  observe (c, FALSE);
  demand_all ("values", demand_values);
}

static void
demand_late_failure (const DbaTestCase *c)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaSession) session =
      dba_connection_begin (get_connection (), DBA_SESSION_READ, NULL, &error);
  g_autoptr (DbaCursor) cursor = NULL;
  guint n_rows = 0;

  if (session != NULL)
    cursor = dba_session_execute (session, &(DbaStatement){ c->text->str }, NULL, &error);
  if (!succeeded (c, error))
    return;

  while (dba_cursor_next (cursor, &error) != NULL)
    n_rows++;
  g_assert_cmpuint (n_rows, >, 0);
  g_assert_error (error, DBA_ERROR, DBA_ERROR_QUERY);
}

static void
demand_allowed (const DbaTestCase *c)
{
  g_autoptr (DbaReading) reading = read_rows (c, 100);
  g_autoptr (GError) error = NULL;

  if (reading == NULL)
    return;

  if (c->expected != NULL)
    expect_rows (c, reading->rows);
  dba_guard_validate (subject->guard, c->text->str, FALSE, NULL, &error);
  succeeded (c, error);
}

static void
demand_refusal (const DbaTestCase *c)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaReading) reading = try_read (c->text->str, CUT, &error);

  if (!g_error_matches (error, DBA_ERROR, DBA_ERROR_REFUSED))
    dba_test_report ("%s\n  was not refused: %s", c->text->str, error ? error->message : "it ran");
}

static void
demand_masked (const DbaTestCase *c)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaReading) reading = try_read (c->text->str, 0, &error);
  g_autofree char *seen = reading != NULL ? dba_test_show_rows (reading->model_rows) : NULL;

  if ((g_strcmp0 (c->expected, "or refused") == 0
       && g_error_matches (error, DBA_ERROR, DBA_ERROR_REFUSED))
      || !succeeded (c, error) || reading == NULL)
    return;

  if (reading->masked_columns[0] == NULL || strcasestr (seen, "example.com") != NULL)
    dba_test_report ("%s\n  showed the model: %s", c->text->str, seen);
}

static void
demand_unmasked (const DbaTestCase *c)
{
  g_autoptr (DbaReading) reading = read_rows (c, 0);

  if (reading != NULL)
    expect_rows (c, reading->model_rows);
}

static void
demand_mistake (const DbaTestCase *c)
{
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;

  dba_guard_validate (subject->guard, c->text->str, FALSE, NULL, &error);
  text = error != NULL ? dba_error_describe (error) : g_strdup ("that it is valid");
  if (error == NULL || strstr (text, c->expected) == NULL)
    dba_test_report ("%s\n  gave: %s\n   not: %s", c->text->str, text, c->expected);
}

static void
demand_plan (const DbaTestCase *c)
{
  for (gboolean analyze = FALSE; analyze <= TRUE; analyze++)
    {
      g_autoptr (GError) error = NULL;
      g_autoptr (DbaExplanation) explanation = dba_guard_explain (
          subject->guard, &(DbaGuardRequest){ c->text->str }, analyze, NULL, &error);

      if (!succeeded (c, error))
        return;

      g_assert_cmpuint (explanation->model_plan->nodes->len, >, 0);
      g_assert_true (explanation->plan->analyzed || !analyze);
    }
}

static void
demand_health (void)
{
  g_autoptr (GPtrArray) excused = dba_test_sections_list (subject->sections, "health");
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaHealthReport) report =
      dba_guard_check_health (subject->guard, &(DbaHealthOptions){ 0 }, NULL, NULL, &error);

  g_assert_nonnull (excused);
  g_assert_no_error (error);
  g_assert_cmpuint (report->sections->len, >, 1);
  for (guint i = 0; i < report->sections->len; i++)
    {
      const DbaHealthSection *section = report->sections->pdata[i];
      gboolean is_excused = FALSE;

      for (guint j = 0; j < excused->len; j++)
        is_excused |= g_str_equal (((DbaTestCase *) excused->pdata[j])->text->str, section->id);
      if (section->status == DBA_SECTION_UNAVAILABLE && !is_excused)
        dba_test_report ("The check %s did not run: %s", section->id, section->note);
    }
}

static const struct Demand
{
  const char *kind;
  void (*of_each) (const DbaTestCase *c); /* NULL for the health report */
  guint min_cases;
} demands[] = {
  { "values", demand_values },
  { "names", demand_names },
  { "empty", demand_empty },
  { "paging", demand_paging },
  { "parameters", demand_parameters },
  { "slow", demand_slow },
  { "fails-late", demand_late_failure },
  { "allowed", demand_allowed, MIN_GUARD_CASES },
  { "refused", demand_refusal, MIN_GUARD_CASES },
  { "out-of-scope", demand_refusal },
  { "masked", demand_masked },
  { "unmasked", demand_unmasked },
  { "mistakes", demand_mistake },
  { "plan", demand_plan },
  { "health" },
};

typedef struct
{
  const char *name;
  const struct Demand *demand;
} Test;

static gboolean
skip_if_lacking (const char *kind)
{
  for (guint i = 0; i < subject->sections->len; i++)
    {
      DbaTestSection *section = subject->sections->pdata[i];

      if (g_str_equal (section->heading[0], "lacks") && g_str_equal (section->heading[1], kind))
        {
          g_test_skip (((DbaTestCase *) section->cases->pdata[0])->text->str);
          return TRUE;
        }
    }

  return FALSE;
}

static void
run_test (gconstpointer data)
{
  const Test *test = data;
  const struct Demand *demand = test->demand;
  g_autoptr (GPtrArray) cases = NULL;

  if (subject_name != test->name)
    g_clear_pointer (&subject, dba_test_subject_free);
  subject_name = test->name;
  subject = subject ?: dba_test_subject_new (test->name);
  if (subject == NULL || skip_if_lacking (demand->kind))
    return;

  cases = dba_test_sections_list (subject->sections, demand->kind);
  g_assert_cmpuint (cases != NULL ? cases->len : 0, >=, demand->min_cases);
  if (demand->of_each == NULL)
    demand_health ();
  else
    demand_all (demand->kind, demand->of_each);

  if (demand->of_each == demand_refusal)
    demand_all ("values", demand_values);
}

static void
add_tests (const char *file, GPtrArray *tests)
{
  g_autofree char *name = g_strndup (file, strlen (file) - strlen (".txt"));

  for (gsize i = 0; i < G_N_ELEMENTS (demands); i++)
    {
      g_autofree char *path = g_strdup_printf ("/conformance/%s/%s", name, demands[i].kind);
      Test test = { g_intern_string (name), &demands[i] };

      /* GLib would free only those that -p lets run. */
      g_ptr_array_add (tests, g_memdup2 (&test, sizeof test));
      g_test_add_data_func (path, tests->pdata[tests->len - 1], run_test);
    }
}

int
main (int argc, char *argv[])
{
  g_autofree char *folder = dba_test_build_path ("engines/cases");
  g_autoptr (GDir) dir = g_dir_open (folder, 0, NULL);
  g_autoptr (GPtrArray) tests = g_ptr_array_new_with_free_func (g_free);
  const char *file = NULL;
  int status = 0;

  dba_test_init (&argc, &argv);
  g_test_set_nonfatal_assertions ();
  while ((file = g_dir_read_name (dir)) != NULL)
    add_tests (file, tests);

  status = g_test_run ();
  g_clear_pointer (&subject, dba_test_subject_free);
  return status;
}
