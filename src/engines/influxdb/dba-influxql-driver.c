#include "engines/influxdb/dba-influxql-catalog.h"

#include "base/dba-error.h"
#include "db/dba-json-cells.h"
#include "engines/influxdb/dba-influxql-parser.h"

#include <glib/gi18n.h>

#define CHUNK_SIZE "5000"

static const DbaHint hints[] = {
  { "mixing aggregate and non-aggregate",
    N_ ("Select only the aggregates. A tag in GROUP BY becomes a column by itself.") },
  { "only ORDER BY time", N_ ("Use top() or bottom() to rank by a value.") },
  { "GROUP BY requires at least one aggregate", N_ ("Use a function such as mean() or count().") },
  { "undefined function avg", N_ ("It is called mean().") },
  { "database name required", N_ ("Name the measurement as \"database\"..\"measurement\".") },
  { "expected identifier", N_ ("A name that is a keyword needs double quotes, and a text value "
                               "single ones.") },
  { 0 },
};

/* The answer is a line of JSON for each chunk, which holds series of rows. */
typedef struct
{
  DbaWebReply *reply;
  DbaJsonSpan all_series;
  DbaJsonSpan series;
  DbaJsonSpan name;
  DbaJsonSpan tags;
  DbaJsonSpan columns;
  DbaJsonSpan values;
  DbaJsonSpan row;
  gboolean expects_more;

  /* The series of a SELECT all have the same columns, and those of a SHOW need not. */
  DbaDocuments *documents;
  gboolean shows_name;
  gboolean is_held; /* the row has been read, and not handed out */
  GPtrArray *scratches;
} Rows;

static void
free_scratch (gpointer text)
{
  g_string_free (text, TRUE);
}

static gboolean
fail (const char *message, GError **error)
{
  dba_driver_fail (error, DBA_ERROR_QUERY, message, NULL, 0);
  dba_driver_add_hint (error, hints);
  return FALSE;
}

/* A value that JSON cannot hold, such as infinity, gives a line of plain text. */
static gboolean
read_chunk (Rows *self, GError **error)
{
  GError *failure = NULL;
  gsize length = 0;
  const char *line = dba_web_reply_read_line (self->reply, &length, NULL, &failure);
  g_autofree char *complaint = NULL;
  DbaJsonSpan chunk = { 0 };
  DbaJsonSpan result = { 0 };

  self->all_series = self->series = self->values = self->row = chunk;
  if (failure != NULL)
    g_propagate_error (error, failure);
  else if (line == NULL && self->expects_more)
    dba_driver_fail_disconnected (error, _ ("The answer ends too early."));
  if (line == NULL || length == 0)
    return line != NULL;
  if (!dba_json_span_parse (&chunk, line, length, NULL))
    return g_str_has_prefix (line, "json: ")
               ? fail (strstr (line, "unsupported value") ?: line, error)
               : dba_driver_fail_disconnected (error, _ ("The answer is not InfluxDB’s."));

  result = dba_json_span_get_element (dba_json_span_get (chunk, "results"), 0);
  self->expects_more = FALSE;
  for (DbaJsonSpan key, value = { 0 };
       dba_json_span_next (result.length > 0 ? result : chunk, &key, &value);)
    if (dba_json_span_equals (key, "series"))
      self->all_series = value;
    else if (dba_json_span_equals (key, "partial"))
      self->expects_more = TRUE;
    else if (dba_json_span_equals (key, "error") && complaint == NULL)
      complaint = dba_json_span_dup_text (value);

  return complaint == NULL || fail (complaint, error);
}

static gboolean
step (Rows *self, GError **error)
{
  while (!dba_json_span_next (self->values, NULL, &self->row))
    if (dba_json_span_next (self->all_series, NULL, &self->series))
      {
        self->name = dba_json_span_get (self->series, "name");
        self->tags = dba_json_span_get (self->series, "tags");
        self->columns = dba_json_span_get (self->series, "columns");
        self->values = dba_json_span_get (self->series, "values");
        self->row = (DbaJsonSpan){ 0 };
      }
    else if (!read_chunk (self, error))
      return FALSE;

  return TRUE;
}

static gboolean
read_document (DbaDocuments *documents, gpointer data, GError **error)
{
  Rows *self = data;
  GString *scratch = self->scratches->pdata[0];
  DbaJsonSpan value = { 0 };

  if (!self->is_held && !step (self, error))
    return FALSE;

  self->is_held = FALSE;
  if (self->name.length > 0 && self->shows_name)
    dba_documents_add_json (documents, DBA_INFLUXQL_MEASUREMENT, self->name, scratch);
  dba_documents_add_members (documents, self->tags, scratch);
  for (DbaJsonSpan column = { 0 }; dba_json_span_next (self->columns, NULL, &column)
                                   && dba_json_span_next (self->row, NULL, &value);)
    {
      g_autofree char *name = dba_json_span_dup_text (column);

      dba_documents_add_json (documents, name ?: "", value, scratch);
    }

  return TRUE;
}

static void
set_column (DbaRun *run, guint index, DbaJsonSpan name, const char *type, DbaKind kind)
{
  g_autofree char *text = dba_json_span_dup_text (name);

  run->columns[index] = (DbaColumn){ dba_run_keep (run, text ?: ""), type, kind };
}

/* The server does not say a field's type, so the first row tells what to expect. */
static void
set_columns (Rows *self, DbaRun *run)
{
  DbaJsonSpan value = { 0 };
  guint n = 0;

  dba_run_set_n_columns (run, self->shows_name + dba_json_span_count (self->tags)
                                  + dba_json_span_count (self->columns));
  if (self->shows_name)
    run->columns[n++] = (DbaColumn){ DBA_INFLUXQL_MEASUREMENT, "string", DBA_KIND_TEXT };
  for (DbaJsonSpan key, tag = { 0 }; dba_json_span_next (self->tags, &key, &tag);)
    set_column (run, n++, key, "tag", DBA_KIND_TEXT);
  for (DbaJsonSpan name = { 0 }; dba_json_span_next (self->columns, NULL, &name);)
    {
      gboolean is_time = value.text == NULL;

      dba_json_span_next (self->row, NULL, &value);
      set_column (run, n++, name, is_time ? "timestamp" : dba_json_get_type_name (value) ?: "",
                  is_time ? DBA_KIND_TIME
                          : dba_json_to_cell (value, self->scratches->pdata[0]).kind);
    }

  while (self->scratches->len < run->n_columns)
    g_ptr_array_add (self->scratches, g_string_new (NULL));
}

static guint
fill (Rows *self, DbaRun *run, guint n, DbaJsonSpan values)
{
  for (DbaJsonSpan value = { 0 }; dba_json_span_next (values, NULL, &value); n++)
    if (n < run->n_columns)
      {
        run->row[n] = dba_json_to_cell (value, self->scratches->pdata[n]);
        if (run->columns[n].kind == DBA_KIND_TIME && run->row[n].kind == DBA_KIND_TEXT)
          run->row[n].kind = DBA_KIND_TIME;
      }

  return n;
}

static gboolean
next (gpointer handle, DbaRun *run, GError **error)
{
  Rows *self = ((DbaInflux *) handle)->rows;

  if (self == NULL)
    return FALSE;
  if (self->documents != NULL)
    return dba_documents_next (self->documents, run, error);
  if (!self->is_held && !step (self, error))
    return FALSE;

  self->is_held = FALSE;
  if (self->shows_name)
    run->row[0] = dba_json_to_cell (self->name, self->scratches->pdata[0]);

  return fill (self, run, fill (self, run, self->shows_name, self->tags), self->row)
             == run->n_columns
         || fail (_ ("The series of this answer differ in their columns"), error);
}

/* Comments go, since the server takes one for a pattern wherever a pattern may stand. */
static GString *
build_form (const DbaRun *run, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_autoptr (GString) values = g_string_new ("{");
  GString *form = NULL;
  guint n = 0;
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, &dba_dialect_influxql, run->sql, -1);
  while (dba_lexer_next (&lexer, &token))
    if (token.kind == DBA_TOKEN_COMMENT)
      g_string_append_c (text, ' ');
    else if (token.kind == DBA_TOKEN_PARAMETER)
      g_string_append_printf (text, " $p%u ", ++n);
    else
      g_string_append_len (text, token.start, token.length);

  if (n != run->n_parameters)
    {
      dba_driver_fail_parameters (error, n, run->n_parameters);
      return NULL;
    }

  for (guint i = 0; i < n; i++)
    {
      g_string_append_printf (values, "%s\"p%u\":", i > 0 ? "," : "", i + 1);
      dba_json_append_parameter (values, &run->parameters[i]);
    }

  form = g_string_append_uri_escaped (g_string_new ("q="), text->str, NULL, FALSE);
  return g_string_append_uri_escaped (g_string_append (form, "&params="),
                                      g_string_append_c (values, '}')->str, NULL, FALSE);
}

static gboolean
reads_one_measurement (const DbaInfluxSelect *select)
{
  const DbaInfluxSource *source = select->sources->len == 1 ? select->sources->pdata[0] : NULL;

  return source != NULL && source->pattern == NULL
         && (source->select == NULL || reads_one_measurement (source->select));
}

static gboolean
start (Rows *self, DbaRun *run, GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (&dba_dialect_influxql, run->sql, NULL);
  DbaInfluxVerb verb = DBA_INFLUX_SHOW_OTHER;
  g_autoptr (DbaInfluxSelect) select =
      tokens != NULL ? dba_influxql_parse (tokens, &verb, NULL) : NULL;
  gboolean is_select = select != NULL && verb == DBA_INFLUX_SELECT;
  GError *failure = NULL;

  self->shows_name = is_select
                         ? !reads_one_measurement (select)
                         : tokens == NULL || !dba_tokens_are (tokens, 1, "MEASUREMENTS DATABASES");
  self->is_held = step (self, &failure);
  if (failure != NULL)
    {
      g_propagate_error (error, failure);
      return FALSE;
    }

  if (self->is_held && is_select)
    set_columns (self, run);
  else if (self->is_held)
    {
      self->documents = dba_documents_new (read_document, self);
      return dba_documents_start (self->documents, run, error);
    }
  else if (select != NULL)
    {
      /* An empty answer names no columns, and a result with none would pass for that of a write. */
      dba_run_set_n_columns (run, 1);
      run->columns[0] = (DbaColumn){ is_select ? "time" : "name", "" };
    }

  return TRUE;
}

static gboolean
execute (gpointer handle, DbaRun *run, GError **error)
{
  DbaInflux *client = handle;
  const char *points = dba_influx_find_points (&dba_dialect_influxql, run->sql);
  g_autoptr (GString) path =
      g_string_new (points != NULL ? "/write" : "/query?chunked=true&chunk_size=" CHUNK_SIZE);
  g_autoptr (GString) form = NULL;
  Rows *self = NULL;

  dba_web_add_option (path, "db", client->address->database);
  if (points != NULL)
    return dba_influx_write (client, path->str, points, run, error);
  if ((form = build_form (run, error)) == NULL)
    return FALSE;

  client->rows = self = g_new0 (Rows, 1);
  self->scratches = g_ptr_array_new_with_free_func (free_scratch);
  g_ptr_array_add (self->scratches, g_string_new (NULL));
  self->reply = dba_influx_send (
      client, &(DbaWebRequest){ NULL, path->str, form->str, "application/x-www-form-urlencoded" },
      error);
  dba_driver_add_hint (error, hints);

  return self->reply != NULL && start (self, run, error);
}

static void
finish (gpointer handle)
{
  Rows *self = g_steal_pointer (&((DbaInflux *) handle)->rows);

  if (self == NULL)
    return;

  g_clear_pointer (&self->documents, dba_documents_free);
  g_clear_pointer (&self->reply, dba_web_reply_free);
  g_ptr_array_unref (self->scratches);
  g_free (self);
}

/* /ping would test neither the account nor the database. */
static gpointer
open_client (const DbaTarget *target, DbaWatch *watch, GError **error)
{
  g_autoptr (DbaInflux) self = dba_influx_new (target, watch, error);
  g_autoptr (GStringChunk) strings = g_string_chunk_new (64);
  DbaRun run = { target->address->database != NULL ? "SHOW RETENTION POLICIES" : "SHOW DATABASES",
                 .strings = strings };
  gboolean has_answered = self != NULL && execute (self, &run, error);

  if (self == NULL)
    return NULL;

  finish (self);
  g_free (run.columns);
  g_free (run.row);
  dba_influx_explain_greeting (self, error);
  return has_answered ? g_steal_pointer (&self) : NULL;
}

const DbaDriver dba_influxql_driver = {
  .complete = dba_web_complete,
  .open = open_client,
  .close = dba_influx_close,
  .is_encrypted = dba_influx_is_encrypted,
  .execute = execute,
  .next = next,
  .finish = finish,
  .describe_server = dba_influx_describe_server,
  .complete_catalog = dba_influxql_complete_catalog,
};
