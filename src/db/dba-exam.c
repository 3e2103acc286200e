/* Runs an engine's health checks, each in a read-only transaction of its own, and then judges. */

#include "db/dba-doctor.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "db/dba-connection-private.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>

/* By this a server's list of statements tells the checks from the workload. */
#define MARK "/* DB Agent health check */\n"
#define GRADE "grade_"
#define DEFAULT_LONG_SECONDS 60
#define MAX_NAME_BYTES 55

typedef struct
{
  const DbaCheck *check;
  DbaHealthSection *section;
  GArray *columns; /* of DbaColumn, with interned names */
  GPtrArray *rows; /* of DbaExamRow; NULL unless it ran */
} Outcome;

struct _DbaExam
{
  DbaConnection *connection;
  const DbaEngine *engine;
  const DbaHealthOptions *options;
  const DbaHealthCensor *censor;
  GCancellable *cancellable;
  DbaHealthReport *report;

  GArray *outcomes;
  Outcome *current;
  DbaExamRow *facts;
  GStrv schemas;
  DbaSession *session; /* of the current check or judge */
  GHashTable *seen;    /* findings, proposed indexes and index names, each under a prefix */
};

const DbaDialect *
dba_exam_get_dialect (DbaExam *self)
{
  return self->engine->dialect;
}

const char *
dba_exam_look_up (DbaExam *self, DbaExamRow *row, const char *name)
{
  const char *value = dba_exam_row_get (row ?: self->facts, name);

  /* The facts that are shown are the server's: its size is not that of an index without one. */
  if (value == NULL && g_str_equal (name, "counters"))
    return dba_exam_row_get (self->facts, name);
  if (value == NULL && g_str_equal (name, "schema_name"))
    return dba_exam_row_get (self->facts, "_default_schema");

  return value;
}

static gboolean
is_fact (DbaExam *self, const char *name)
{
  const char *value = name != NULL ? dba_exam_row_get (self->facts, name) : NULL;

  return value != NULL && !g_str_equal (value, "0");
}

GPtrArray *
dba_exam_get_rows (DbaExam *self, const char *id)
{
  for (guint i = 0; i < self->outcomes->len; i++)
    if (g_str_equal (g_array_index (self->outcomes, Outcome, i).check->id, id))
      return g_array_index (self->outcomes, Outcome, i).rows;

  return NULL;
}

const char *
dba_exam_get_sql (DbaExam *self, const char *name)
{
  g_autofree char *path = g_strdup_printf ("engines/%s/health/%s.sql", self->engine->id, name);

  return dba_data_get_text (path);
}

static void
set_note (DbaExam *self, DbaSectionStatus status, const char *note)
{
  DbaHealthSection *section = self->current->section;

  section->status = status;
  g_free (section->note);
  section->note = g_strdup (note);
}

static void
note_failure (DbaExam *self, DbaSectionStatus status, const GError *error)
{
  const char *damage_code = self->engine->doctor->damage_code;
  g_autofree char *note = NULL;

  if (damage_code != NULL && g_strcmp0 (damage_code, dba_error_get_engine_code (error)) == 0)
    dba_exam_add_finding (self, "damaged_file", DBA_SEVERITY_CRITICAL, NULL);

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    note = g_strdup (_ ("It took longer than the connection’s time limit."));
  else if (self->censor != NULL && self->censor->may_name != NULL)
    note = g_strdup_printf (_ ("The database refused it (%s). The Health page has the message."),
                            dba_error_get_engine_code (error) ?: dba_error_get_name (error));
  else
    note = g_strdup_printf (_ ("The database said: %s"), error->message);

  set_note (self, status, note);
}

static gboolean
ensure_session (DbaExam *self, GError **error)
{
  g_auto (GStrv) ignored = NULL;

  if (self->session != NULL)
    return TRUE;

  self->session =
      dba_connection_begin (self->connection, DBA_SESSION_READ, self->cancellable, error);
  if (self->session == NULL || self->facts == NULL || !self->engine->doctor->has_setup)
    return self->session != NULL;

  ignored = dba_session_fetch_strings (
      self->session, &(DbaStatement){ dba_exam_get_sql (self, "setup") }, self->cancellable, error);
  return ignored != NULL;
}

GStrv
dba_exam_ask (DbaExam *self, const char *sql, const DbaCell *parameters, guint n_parameters)
{
  g_autofree char *marked = g_strconcat (MARK, sql, NULL);
  DbaStatement statement = { marked, parameters, n_parameters, self->options->timeout_ms };
  g_autoptr (GError) error = NULL;
  GStrv values = NULL;

  if (ensure_session (self, &error))
    values = dba_session_fetch_strings (self->session, &statement, self->cancellable, &error);
  if (values != NULL)
    return values;

  note_failure (self, DBA_SECTION_PARTIAL, error);
  g_clear_pointer (&self->session, dba_session_unref);
  return NULL;
}

static gboolean
may_name (DbaExam *self, DbaExamRow *row, const char *schema_column, const char *table_column)
{
  const char *table = dba_exam_row_get (row, table_column);

  /* Such as a sequence that belongs to no table. */
  if (table == NULL)
    return dba_exam_row_get (row, schema_column) == NULL;

  return self->censor->may_name (dba_exam_row_get (row, schema_column)
                                     ?: dba_exam_look_up (self, row, "schema_name"),
                                 table, self->censor->user_data);
}

static void
censor_row (DbaExam *self, DbaExamRow *row)
{
  GArray *columns = self->current->columns;
  gboolean is_barred = FALSE;

  if (self->censor->may_name != NULL)
    {
      is_barred = !may_name (self, row, "schema_name", "table_name")
                  || !may_name (self, row, "_target_schema", "target_table");
      dba_exam_row_set (row, "message", NULL);
    }

  for (guint i = 0; i < columns->len; i++)
    {
      const char *name = g_array_index (columns, DbaColumn, i).name;
      const char *sql = dba_exam_row_get (row, name);
      g_autofree char *fit = NULL;

      if (sql == NULL || !g_str_has_suffix (name, "query") || g_str_has_prefix (name, GRADE))
        continue;

      fit = self->censor->dup_statement (sql, self->censor->user_data);
      is_barred |= fit == NULL && self->current->check->is_about_statements;
      dba_exam_row_set (row, name, fit);
    }

  if (is_barred)
    dba_exam_row_set (row, "_is_barred", "1");
}

static DbaExamRow *
read_row (DbaExam *self, const DbaCell *cells)
{
  DbaExamRow *row = g_hash_table_new_full (g_str_hash, g_str_equal, NULL, g_free);

  for (guint i = 0; i < self->current->columns->len; i++)
    if (cells[i].kind != DBA_KIND_NULL)
      {
        DbaColumn *column = &g_array_index (self->current->columns, DbaColumn, i);

        column->kind = cells[i].kind == DBA_KIND_NUMBER ? DBA_KIND_NUMBER : DBA_KIND_TEXT;
        g_hash_table_insert (row, (gpointer) column->name,
                             g_utf8_make_valid (cells[i].text ?: "", cells[i].length));
      }

  if (self->censor != NULL)
    censor_row (self, row);

  return row;
}

static void
learn_columns (DbaExam *self, const DbaColumn *columns, guint n_columns)
{
  for (guint i = self->current->columns->len; i < n_columns; i++)
    g_array_append_vals (self->current->columns,
                         &(DbaColumn){ g_intern_string (columns[i].name), "", DBA_KIND_TEXT }, 1);
}

/* @schema, which may be NULL, stands for each question mark. */
static gboolean
fetch (DbaExam *self, const char *sql, const char *schema, GPtrArray *rows, GError **error)
{
  g_autoptr (GArray) parameters = g_array_new (FALSE, FALSE, sizeof (DbaCell));
  g_autoptr (DbaCursor) cursor = NULL;
  const DbaCell *cells = NULL;

  for (const char *p = sql; schema != NULL && *p != '\0'; p++)
    if (*p == '?')
      g_array_append_vals (parameters, &(DbaCell){ schema, strlen (schema), DBA_KIND_TEXT }, 1);

  cursor = dba_cursor_open (self->session,
                            &(DbaStatement){ sql, (DbaCell *) parameters->data, parameters->len,
                                             self->options->timeout_ms },
                            FALSE, self->cancellable, error);
  if (cursor == NULL)
    return FALSE;

  learn_columns (self, dba_cursor_get_columns (cursor), dba_cursor_get_n_columns (cursor));
  while ((cells = dba_cursor_next (cursor, error)) != NULL)
    g_ptr_array_add (rows, read_row (self, cells));

  return *error == NULL;
}

static gboolean
fetch_by_schema (DbaExam *self, const char *sql, GPtrArray *rows, GError **error)
{
  g_autofree char *path = g_strdup_printf ("engines/%s/schemas.sql", self->engine->id);

  if (self->schemas == NULL)
    self->schemas = dba_session_fetch_strings (
        self->session, &(DbaStatement){ dba_data_get_text (path) }, self->cancellable, error);

  for (char **schema = self->schemas; schema != NULL && *schema != NULL; schema++)
    if (!fetch (self, sql, *schema, rows, error))
      return FALSE;

  return self->schemas != NULL;
}

static gboolean
fetch_by_function (DbaExam *self, GPtrArray *rows, GError **error)
{
  g_autoptr (DbaResult) result = self->current->check->fetch (
      self->session, self->options->timeout_ms, self->cancellable, error);
  g_autoptr (DbaRowReader) reader = NULL;

  if (result == NULL)
    return FALSE;

  reader = dba_row_reader_new (result);
  learn_columns (self, dba_result_get_columns (result), dba_result_get_n_columns (result));
  for (guint64 i = 0; i < dba_result_get_n_rows (result); i++)
    g_ptr_array_add (rows, read_row (self, dba_row_reader_get (reader, i)));

  return TRUE;
}

static gboolean
fetch_by_query (DbaExam *self, GPtrArray *rows, GError **error)
{
  const DbaCheck *check = self->current->check;
  g_autofree char *name =
      g_strconcat (check->id, is_fact (self, check->variant) ? check->variant : "", NULL);
  g_autofree char *body = dba_exam_expand (self, NULL, dba_exam_get_sql (self, name), TRUE);
  g_autofree char *sql = g_strconcat (MARK, body, NULL);
  gboolean by_schema = self->engine->driver->catalog_by_schema && strchr (sql, '?') != NULL;

  return by_schema ? fetch_by_schema (self, sql, rows, error)
                   : fetch (self, sql, NULL, rows, error);
}

static gboolean
run_query (DbaExam *self, GError **error)
{
  g_autoptr (GPtrArray) rows = g_ptr_array_new_with_free_func ((GDestroyNotify) g_hash_table_unref);

  if (ensure_session (self, error)
      && (self->current->check->fetch != NULL ? fetch_by_function : fetch_by_query) (self, rows,
                                                                                     error))
    self->current->rows = g_steal_pointer (&rows);

  g_clear_pointer (&self->session, dba_session_unref);
  return self->current->rows != NULL;
}

static void
learn_facts (DbaExam *self, DbaExamRow *row)
{
  const char *counters = self->engine->doctor->counters;

  self->facts = row;
  self->report->server = g_strdup (dba_exam_row_get (row, "version"));
  g_hash_table_insert (row, "long_seconds",
                       g_strdup_printf ("%u", self->options->long_seconds ?: DEFAULT_LONG_SECONDS));
  if (counters != NULL)
    g_hash_table_insert (row, "counters", dba_exam_expand (self, NULL, _ (counters), FALSE));
}

static gboolean
run_check (DbaExam *self, GError **error)
{
  const DbaCheck *check = self->current->check;
  g_autoptr (GError) failure = NULL;

  if (check->is_deep && !self->options->deep)
    set_note (self, DBA_SECTION_SKIPPED, _ ("Only a deep scan checks this."));
  else if (check->needs != NULL && !is_fact (self, check->needs))
    set_note (self, DBA_SECTION_UNAVAILABLE, _ (check->unmet));
  else if (!run_query (self, &failure))
    note_failure (self, DBA_SECTION_UNAVAILABLE, failure);
  else if (is_fact (self, check->limited_by))
    set_note (self, DBA_SECTION_PARTIAL, _ (check->limit));
  else if (check->note != NULL)
    self->current->section->note = dba_exam_expand (self, NULL, _ (check->note), FALSE);

  if (failure != NULL
      && (self->facts == NULL || g_error_matches (failure, DBA_ERROR, DBA_ERROR_CONNECT)))
    {
      g_propagate_error (error, g_steal_pointer (&failure));
      return FALSE;
    }

  if (self->facts == NULL && self->current->rows->len == 0)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY,
                           _ ("The server tells nothing about itself"));
      return FALSE;
    }

  if (self->facts == NULL)
    learn_facts (self, self->current->rows->pdata[0]);

  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

/* Returns: whether these words are new. */
static gboolean
see (DbaExam *self, const char *prefix, const char *a, const char *b, const char *c)
{
  return g_hash_table_add (self->seen, g_strjoin ("\x1f", prefix, a ?: "", b ?: "", c ?: "", NULL));
}

static const DbaAilment *
find_ailment (DbaExam *self, const char *kind)
{
  for (const DbaAilment *own = self->engine->doctor->ailments; own != NULL && own->kind != NULL;
       own++)
    if (g_str_equal (own->kind, kind))
      return own;

  return dba_ailments_find (kind);
}

void
dba_exam_add_finding (DbaExam *self, const char *kind, DbaSeverity severity, DbaExamRow *row)
{
  const DbaAilment *ailment = find_ailment (self, kind);
  const DbaRemedy *remedy = self->engine->doctor->remedies;
  const char *table = dba_exam_row_get (row, "table_name");
  const char *schema = dba_exam_row_get (row, "schema_name");
  const char *object = dba_exam_row_get (row, "_object") ?: dba_exam_row_get (row, "index_name");
  g_autofree char *trade_off = NULL;
  DbaHealthFinding *finding = NULL;

  g_return_if_fail (ailment != NULL);

  if (dba_exam_row_is_barred (row) || !see (self, kind, schema, table, object))
    return;

  while (remedy->kind != NULL && !g_str_equal (remedy->kind, kind))
    remedy++;

  trade_off = g_strjoin (" ", _ (remedy->trade_off ?: ailment->trade_off),
                         remedy->caveat != NULL ? _ (remedy->caveat) : NULL, NULL);
  finding = g_new (DbaHealthFinding, 1);
  *finding = (DbaHealthFinding){
    .kind = ailment->kind,
    .section = self->current->check->id,
    .severity = CLAMP (severity, DBA_SEVERITY_NOTICE, DBA_SEVERITY_CRITICAL),
    .schema = g_strdup (table != NULL ? dba_exam_look_up (self, row, "schema_name") : schema),
    .table = g_strdup (table),
    .object = g_strdup (object),
    .title = dba_exam_expand (self, row, _ (ailment->title), FALSE),
    .evidence = dba_exam_expand (self, row, _ (ailment->evidence), FALSE),
    .trade_off = dba_exam_expand (self, row, trade_off, FALSE),
    .sql = dba_exam_expand (self, row, remedy->sql ?: "", TRUE),
    .query = g_strdup (dba_exam_row_get (row, "query")),
    .creates_index = ailment->creates_index,
    .is_slow = ailment->is_slow,
  };
  if (*finding->sql == '\0')
    g_clear_pointer (&finding->sql, g_free);

  g_ptr_array_add (self->report->findings, finding);
}

gboolean
dba_exam_propose_index (DbaExam *self, DbaExamRow *row, const char *const *columns)
{
  g_autoptr (GString) list = g_string_new (NULL);
  g_autoptr (GString) name = g_string_new (dba_exam_row_get (row, "table_name"));
  gsize stem = 0;

  for (const char *const *column = columns; *column != NULL; column++)
    {
      g_autofree char *quoted = dba_sql_quote_name (self->engine->dialect, *column);

      g_string_append_printf (list, "%s%s", list->len > 0 ? ", " : "", quoted);
      g_string_append_printf (name, "_%s", *column);
    }

  if (!see (self, "index", dba_exam_row_get (row, "schema_name"),
            dba_exam_row_get (row, "table_name"), list->str))
    return FALSE;

  g_string_ascii_down (name);
  g_strcanon (name->str, G_CSET_a_2_z G_CSET_DIGITS, '_');
  stem = MIN (name->len, MAX_NAME_BYTES);
  g_string_append (g_string_truncate (name, stem), "_idx");
  for (guint n = 2; !see (self, "name", name->str, NULL, NULL); n++)
    g_string_append_printf (g_string_truncate (name, stem), "_idx%u", n);

  dba_exam_row_set (row, "_new_index", name->str);
  dba_exam_row_set (row, "_new_columns", list->str);
  return TRUE;
}

static void
reserve_index_names (DbaExam *self)
{
  GPtrArray *indexes = dba_exam_get_rows (self, "indexes");

  for (guint i = 0; indexes != NULL && i < indexes->len; i++)
    {
      g_autofree char *name =
          g_ascii_strdown (dba_exam_row_get (indexes->pdata[i], "index_name"), -1);

      see (self, "name", name, NULL, NULL);
    }
}

static void
judge (DbaExam *self)
{
  const Outcome *outcome = self->current;

  for (guint i = 0; i < outcome->columns->len; i++)
    {
      const char *name = g_array_index (outcome->columns, DbaColumn, i).name;

      for (guint j = 0; g_str_has_prefix (name, GRADE) && j < outcome->rows->len; j++)
        {
          DbaExamRow *row = outcome->rows->pdata[j];

          if (dba_exam_row_get (row, name) != NULL)
            dba_exam_add_finding (self, name + strlen (GRADE), dba_exam_row_get_int (row, name, 0),
                                  row);
        }
    }

  if (outcome->check->judge != NULL)
    outcome->check->judge (self, outcome->rows);
  g_clear_pointer (&self->session, dba_session_unref);
}

static DbaResult *
list_rows (const Outcome *outcome)
{
  g_autoptr (GArray) shown = g_array_new (FALSE, FALSE, sizeof (DbaColumn));
  g_autofree DbaCell *cells = g_new (DbaCell, outcome->columns->len);
  DbaResult *result = NULL;

  for (guint i = 0; i < outcome->columns->len; i++)
    {
      const DbaColumn *column = &g_array_index (outcome->columns, DbaColumn, i);

      if (*column->name != '_' && !g_str_has_prefix (column->name, GRADE))
        g_array_append_vals (shown, column, 1);
    }

  result = dba_result_new ((DbaColumn *) shown->data, shown->len);
  for (guint i = 0; i < outcome->rows->len; i++)
    {
      DbaExamRow *row = outcome->rows->pdata[i];

      for (guint j = 0; j < shown->len; j++)
        {
          const DbaColumn *column = &g_array_index (shown, DbaColumn, j);
          const char *text = dba_exam_row_get (row, column->name);

          cells[j] = text != NULL ? (DbaCell){ text, strlen (text), column->kind } : (DbaCell){ 0 };
        }

      if (!dba_exam_row_is_barred (row) && !dba_exam_row_get_int (row, "_is_unlisted", FALSE))
        dba_result_append (result, cells, NULL);
    }

  dba_result_finish (result, DBA_RESULT_COMPLETE, 0);
  return result;
}

/* The sort is stable, and each check gives its weightiest rows first. */
static int
compare_findings (gconstpointer first, gconstpointer second)
{
  const DbaHealthFinding *a = *(DbaHealthFinding **) first;
  const DbaHealthFinding *b = *(DbaHealthFinding **) second;
  const DbaAilment *shared_a = dba_ailments_find (a->kind);
  const DbaAilment *shared_b = dba_ailments_find (b->kind);

  if (a->severity != b->severity)
    return (int) b->severity - (int) a->severity;

  /* An engine's own kinds follow the shared ones. */
  if (shared_a == NULL || shared_b == NULL)
    return (shared_a == NULL) - (shared_b == NULL) ?: strcmp (a->kind, b->kind);

  return shared_a - shared_b;
}

static gboolean
examine (DbaExam *self, GError **error)
{
  guint n_checks = self->outcomes->len;

  for (guint i = 0; i < n_checks; i++)
    {
      self->current = &g_array_index (self->outcomes, Outcome, i);
      if (!run_check (self, error))
        return FALSE;
      if (self->options->progress != NULL)
        g_atomic_int_set (&self->options->progress->per_mille, 1000 * (i + 1) / (n_checks + 1));
    }

  reserve_index_names (self);
  for (guint i = 0; i < n_checks; i++)
    {
      self->current = &g_array_index (self->outcomes, Outcome, i);
      if (self->current->rows == NULL)
        continue;

      judge (self);
      self->current->section->rows = list_rows (self->current);
    }

  g_ptr_array_sort (self->report->findings, compare_findings);
  return !g_cancellable_set_error_if_cancelled (self->cancellable, error);
}

static void
outcome_clear (gpointer data)
{
  Outcome *outcome = data;

  g_array_unref (outcome->columns);
  g_clear_pointer (&outcome->rows, g_ptr_array_unref);
}

DbaHealthReport *
dba_health_examine (DbaConnection *connection, const DbaHealthOptions *options,
                    const DbaHealthCensor *censor, GCancellable *cancellable, GError **error)
{
  const DbaEngine *engine = dba_connection_get_engine (connection);
  g_autoptr (DbaHealthReport) report = dba_health_report_new ();
  g_autoptr (GArray) outcomes = g_array_new (FALSE, FALSE, sizeof (Outcome));
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  DbaExam self = {
    connection, engine, options, censor, cancellable, report, outcomes, .seen = seen
  };
  gint64 start = g_get_monotonic_time ();
  gboolean examined = FALSE;

  g_array_set_clear_func (outcomes, outcome_clear);
  for (const DbaCheck *check = engine->doctor->checks; check->id != NULL; check++)
    {
      DbaHealthSection *section = g_new (DbaHealthSection, 1);
      Outcome outcome = { check, section, g_array_new (FALSE, FALSE, sizeof (DbaColumn)) };

      *section = (DbaHealthSection){ check->id, _ (check->title), .is_record = check->is_record,
                                     .is_about_statements = check->is_about_statements };
      g_ptr_array_add (report->sections, section);
      g_array_append_val (outcomes, outcome);
    }

  examined = examine (&self, error);
  g_strfreev (self.schemas);
  report->engine = engine;
  report->deep = options->deep;
  report->elapsed_us = g_get_monotonic_time () - start;

  return examined ? g_steal_pointer (&report) : NULL;
}
