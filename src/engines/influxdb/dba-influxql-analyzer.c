#include "engines/influxdb/dba-influxql-catalog.h"

#include "base/dba-error.h"
#include "base/dba-spelling.h"
#include "db/dba-analysis-loose.h"
#include "db/dba-catalog-private.h"
#include "db/dba-documents.h"
#include "engines/influxdb/dba-influxql-parser.h"

#include <glib/gi18n.h>

typedef struct
{
  DbaInfluxVerb verb;
  DbaInfluxSelect *select;
  DbaCatalog *catalog; /* of what it reads */
} Notes;

typedef struct
{
  DbaAnalysis *analysis;
  GHashTable *origins;
  GHashTable *seen; /* a subquery and a name -> whether it has such a column */
} Tracer;

static gboolean trace_output (Tracer *self, const DbaInfluxSelect *select, const char *name);

static void
notes_free (gpointer data)
{
  Notes *self = data;

  dba_influx_select_free (self->select);
  dba_catalog_unref (self->catalog);
  g_free (self);
}

/* A NULL @name is every column, and a NULL @type any. Returns: whether there was one. */
static gboolean
trace_stored (Tracer *self, GPtrArray *tables, const char *name, const char *type)
{
  gboolean is_found = FALSE;

  for (guint i = 0; i < tables->len; i++)
    {
      const DbaTable *table = tables->pdata[i];

      for (guint j = 0; j < table->columns->len; j++)
        {
          const DbaTableColumn *column = table->columns->pdata[j];

          if ((name != NULL && !g_str_equal (name, column->name))
              || (type != NULL && !g_str_equal (type, column->type)))
            continue;

          dba_loose_trace (self->analysis, table, column->name, self->origins);
          is_found = TRUE;
        }
    }

  return is_found;
}

static GPtrArray *
get_tables (DbaAnalysis *analysis)
{
  return ((Notes *) analysis->notes)->catalog->tables;
}

static gboolean
trace_input (Tracer *self, const DbaInfluxSelect *select, const char *name)
{
  gboolean is_found = FALSE;

  for (guint i = 0; i < select->sources->len; i++)
    {
      const DbaInfluxSource *source = select->sources->pdata[i];

      is_found |= source->select != NULL ? trace_output (self, source->select, name)
                                         : trace_stored (self, source->tables, name, NULL);
    }

  return is_found;
}

/* Where two columns would have one name, the later gets _1 after it. */
static gboolean
is_called (const char *column, const char *name)
{
  const char *rest = g_str_has_prefix (column, name) ? column + strlen (name) : "-";

  return *rest == '\0' || (*rest == '_' && rest[strspn (rest, "_0123456789")] == '\0');
}

static gboolean
trace_wildcard (Tracer *self, const DbaInfluxSelect *select, const DbaInfluxItem *item,
                const char *column)
{
  g_autofree char *prefix = g_strconcat (item->name, *item->name != '\0' ? "_" : "", NULL);
  g_autofree char *name = NULL;
  gboolean is_found = FALSE;

  if (!g_str_has_prefix (column, prefix))
    return FALSE;
  if (item->only_counts)
    return TRUE;

  name = g_strdup (column + strlen (prefix));
  for (char *end = name + strlen (name); end != NULL && is_called (column + strlen (prefix), name);)
    {
      is_found |= trace_input (self, select, name);
      if ((end = strrchr (name, '_')) != NULL)
        *end = '\0';
    }

  return is_found;
}

/* A tag passes through every level under its own name, by way of GROUP BY. */
static gboolean
trace_output (Tracer *self, const DbaInfluxSelect *select, const char *name)
{
  g_autofree char *key = g_strdup_printf ("%p %s", select, name);
  gpointer known = NULL;
  gboolean is_found = FALSE;

  if (g_hash_table_lookup_extended (self->seen, key, NULL, &known))
    return GPOINTER_TO_INT (known);

  is_found = trace_stored (self, get_tables (self->analysis), name, "tag");
  for (guint i = 0; i < select->items->len; i++)
    {
      const DbaInfluxItem *item = select->items->pdata[i];

      if (item->is_wildcard)
        is_found |= trace_wildcard (self, select, item, name);
      if (!is_called (name, item->name))
        continue;

      is_found = TRUE;
      if (item->is_wildcard && !item->only_counts)
        trace_stored (self, get_tables (self->analysis), NULL, NULL);
      for (guint j = 0; j < item->fields->len && !item->only_counts; j++)
        trace_input (self, select, item->fields->pdata[j]);
    }

  g_hash_table_insert (self->seen, g_steal_pointer (&key), GINT_TO_POINTER (is_found));
  return is_found;
}

static void
trace_column (DbaAnalysis *analysis, const char *name, GHashTable *origins)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Tracer self = { analysis, origins, seen };
  Notes *notes = analysis->notes;
  gboolean is_label = g_str_equal (name, DBA_INFLUXQL_MEASUREMENT)
                      || g_str_equal (name, notes->verb == DBA_INFLUX_SELECT ? "time" : "key");

  if (notes->verb == DBA_INFLUX_SELECT)
    {
      if (!trace_output (&self, notes->select, name) && !is_label)
        trace_stored (&self, get_tables (analysis), NULL, NULL);
    }
  else if (notes->verb == DBA_INFLUX_SHOW_SERIES && !g_str_equal (name, DBA_INFLUXQL_MEASUREMENT))
    trace_stored (&self, get_tables (analysis), NULL, "tag");
  else if (notes->verb == DBA_INFLUX_SHOW_TAGS && !is_label)
    for (guint i = 0; i < notes->select->mentions->len; i++)
      trace_stored (&self, get_tables (analysis), notes->select->mentions->pdata[i], NULL);
}

/* The server would answer a misspelt name with no rows. */
static gboolean
check_mentions (Tracer *self, const DbaInfluxSelect *select, GError **error)
{
  for (guint i = 0; i < select->sources->len; i++)
    {
      const DbaInfluxSource *source = select->sources->pdata[i];

      if (source->select != NULL && !check_mentions (self, source->select, error))
        return FALSE;
    }

  for (guint i = 0; i < select->items->len; i++)
    if (((DbaInfluxItem *) select->items->pdata[i])->is_wildcard)
      trace_stored (self, get_tables (self->analysis), NULL, NULL);

  for (guint i = 0; i < select->mentions->len; i++)
    {
      const char *name = select->mentions->pdata[i];

      if (g_ascii_strcasecmp (name, "time") == 0 || trace_input (self, select, name))
        continue;

      dba_loose_fail_field (name, get_tables (self->analysis), error);
      if (error != NULL && dba_error_get_hint (*error) == NULL)
        dba_error_set_hint (error, _ ("A text value takes single quotes."));
      return FALSE;
    }

  return TRUE;
}

static gboolean
fail_missing (DbaAnalysis *analysis, const char *database, const char *name, GError **error)
{
  g_autofree char *on = dba_influxql_quote (database);
  g_autoptr (GPtrArray) rows =
      dba_influxql_ask (&(DbaInfluxAsker){ analysis->session, 0, analysis->cancellable },
                        "SHOW MEASUREMENTS ON %s", on);
  g_autoptr (GPtrArray) others = g_ptr_array_new ();

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    g_ptr_array_add (others, (gpointer) dba_influxql_get (rows, i, "name"));

  return dba_loose_fail_table (analysis, database, name, others, error);
}

static gboolean
open_measurements (DbaAnalysis *analysis, DbaInfluxSource *source, GError **error)
{
  const char *database = source->database ?: analysis->default_schema;
  g_autofree char *written =
      source->pattern != NULL ? g_strdup (source->pattern) : dba_influxql_quote (source->name);

  if (*database == '\0')
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_QUERY, _ ("No database is named"));
      dba_error_set_hint (error, _ ("Name the measurement as \"database\"..\"measurement\"."));
      return FALSE;
    }

  if ((source->name != NULL && !dba_loose_open (analysis, database, source->name, NULL, error))
      || !dba_influxql_describe (
          &(DbaInfluxAsker){ analysis->session, 0, analysis->cancellable, error },
          ((Notes *) analysis->notes)->catalog, database, source->policy, written, source->tables))
    return FALSE;
  if (source->tables->len == 0)
    return fail_missing (analysis, database, source->name ?: written, error);

  for (guint i = 0; i < source->tables->len; i++)
    if (!dba_loose_open (analysis, database, ((DbaTable *) source->tables->pdata[i])->name,
                         source->pattern, error))
      return FALSE;

  return TRUE;
}

static gboolean
open_sources (DbaAnalysis *analysis, DbaInfluxSelect *select, GError **error)
{
  for (guint i = 0; i < select->sources->len; i++)
    {
      DbaInfluxSource *source = select->sources->pdata[i];

      if (source->select != NULL ? !open_sources (analysis, source->select, error)
                                 : !open_measurements (analysis, source, error))
        return FALSE;
    }

  return TRUE;
}

static gboolean
check (DbaAnalysis *analysis, GError **error)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Tracer tracer = { analysis, analysis->reads, seen };
  Notes *notes = analysis->notes;
  DbaInflux *client = dba_session_get_native (analysis->session);

  analysis->default_schema = g_strdup (client->address->database ?: "");
  if (notes->verb == DBA_INFLUX_SHOW_POLICIES
      && ((DbaInfluxSource *) notes->select->sources->pdata[0])->database == NULL)
    return TRUE;
  if (notes->verb == DBA_INFLUX_SHOW_OTHER)
    return dba_analysis_refuse (error, _ ("The health check tells of the server."),
                                _ ("The agent may use SHOW only on measurements"));
  if (!open_sources (analysis, notes->select, error)
      || !check_mentions (&tracer, notes->select, error))
    return FALSE;

  if (notes->verb == DBA_INFLUX_SHOW_SERIES)
    trace_stored (&tracer, get_tables (analysis), NULL, "tag");
  analysis->gives_rows = notes->verb == DBA_INFLUX_SELECT || notes->verb == DBA_INFLUX_SHOW_TAGS
                         || notes->verb == DBA_INFLUX_SHOW_SERIES;
  return TRUE;
}

static gboolean
check_verb (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  const DbaToken *first = dba_tokens_get (tokens, 0);
  g_autofree char *word = g_utf8_make_valid (first->start, MIN (first->length, 40));

  /* A near miss is the parser's to report. */
  return dba_tokens_are (tokens, 0, "SELECT SHOW EXPLAIN")
         || dba_spelling_count_edits (word, "SELECT") == 1
         || dba_analysis_refuse_statement (analysis, word, error);
}

static DbaNode *
parse (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  DbaInfluxVerb verb = DBA_INFLUX_SELECT;
  DbaInfluxSelect *select =
      check_verb (analysis, tokens, error) ? dba_influxql_parse (tokens, &verb, error) : NULL;

  if (select == NULL)
    return NULL;

  analysis->notes =
      g_memdup2 (&(Notes){ verb, select, dba_catalog_new (&dba_dialect_influxql) }, sizeof (Notes));
  analysis->free_notes = notes_free;

  return analysis->intent == DBA_INTENT_OWN_READ || check (analysis, error)
             ? dba_node_new (DBA_NODE_SELECT)
             : NULL;
}

static gboolean
compile (DbaSession *session, const DbaStatement *statement, GCancellable *cancellable,
         GError **error)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new_trusted (&dba_dialect_influxql, statement->sql);
  g_autoptr (GPtrArray) rows = NULL;

  if (!dba_tokens_are (tokens, 0, "SELECT"))
    return TRUE;

  rows = dba_influxql_ask (&(DbaInfluxAsker){ session, statement->timeout_ms, cancellable, error },
                           "EXPLAIN %s", statement->sql);
  return rows != NULL;
}

/* InfluxQL has no cast or function that fails on a stored value and quotes it. */
static gboolean
error_is_plain (const GError *error)
{
  return TRUE;
}

const DbaAnalyzer dba_influxql_analyzer = {
  .parse = parse,
  .describe = dba_loose_describe,
  .trace_column = trace_column,
  .error_is_plain = error_is_plain,
  .compile = compile,
};
