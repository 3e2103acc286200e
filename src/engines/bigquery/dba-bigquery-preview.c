/* LIMIT saves nothing, so as a query a look at five rows would be billed for the whole table. */

#include "engines/bigquery/dba-bigquery.h"

#include "sql/dba-tokens.h"

#define DIALECT (&dba_dialect_bigquery)

void
dba_bigquery_preview_free (DbaBigqueryPreview *self)
{
  if (self->path != NULL)
    g_string_free (self->path, TRUE);
  g_clear_pointer (&self->fields, g_ptr_array_unref);
  g_clear_pointer (&self->places, g_array_unref);
  g_free (self);
}

/* The names in [@from, @to), with @separator between each two. NULL if anything else is there. */
static GStrv
read_names (const DbaTokens *tokens, guint from, guint to, const char *separator)
{
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();

  if (to <= from || (to - from) % 2 == 0)
    return NULL;

  for (guint i = from; i < to; i += 2)
    {
      g_autofree char *name = dba_token_dup_name (dba_tokens_get (tokens, i), DIALECT);

      if (!dba_token_is_name (dba_tokens_get (tokens, i))
          || dba_tokens_are (tokens, i, "NULL TRUE FALSE")
          || (i + 1 < to && !dba_token_is (dba_tokens_get (tokens, i + 1), separator)))
        return NULL;
      g_strv_builder_add (names, name);
    }

  return g_strv_builder_end (names);
}

/* Leaves the fields that are named, or all for NULL @names. FALSE unless each name is one's own. */
static gboolean
pick_fields (DbaBigqueryPreview *self, GStrv names)
{
  g_autoptr (GString) list = g_string_new (NULL);

  self->places = g_array_new (FALSE, FALSE, sizeof (guint));
  for (guint i = 0; i < self->fields->len;)
    {
      const char *name = dba_bigquery_field_get_column (self->fields->pdata[i]).name;
      guint place = names != NULL ? 0 : i;

      while (names != NULL && names[place] != NULL && !g_str_equal (names[place], name))
        place++;
      if (names != NULL && names[place] == NULL)
        {
          g_ptr_array_remove_index (self->fields, i);
          continue;
        }

      g_string_append_printf (list, "%s%s", i++ > 0 ? "," : "", name);
      g_array_append_val (self->places, place);
    }

  dba_web_add_option (self->path, "selectedFields", names != NULL ? list->str : NULL);
  return self->fields->len > 0 && (names == NULL || self->fields->len == g_strv_length (names));
}

/* A preview may lack the rows that were streamed in last, and sees one table of a wildcard's. That
 * matters unless it fills the limit. */
static gboolean
gives_same_rows (DbaJsonSpan table, gboolean is_wildcard, guint64 limit)
{
  return (!is_wildcard && dba_json_span_get (table, "streamingBuffer").text == NULL)
         || (guint64) dba_json_span_get_int (dba_json_span_get (table, "numRows"), 0) >= limit;
}

static gboolean
find_table (DbaBigqueryPreview *self, DbaBigquery *api, GStrv parts, gboolean is_sample)
{
  g_autofree char *written = g_strjoinv (".", parts);
  char *dot = strrchr (written, '.');
  g_autofree char *written_schema = dot != NULL ? g_strndup (written, dot - written) : NULL;
  g_autoptr (DbaBigqueryReply) table =
      dba_bigquery_load_table (api, written_schema, dot != NULL ? dot + 1 : written, NULL);
  DbaJsonSpan json = table != NULL ? table->json : (DbaJsonSpan){ 0 };
  DbaJsonSpan reference = dba_json_span_get (json, "tableReference");
  g_autofree char *schema = dba_bigquery_dup_schema (api, reference);
  g_autofree char *name = dba_json_span_dup_text (dba_json_span_get (reference, "tableId"));

  if (name == NULL || !dba_json_span_equals (dba_json_span_get (json, "type"), "TABLE")
      || !(is_sample || gives_same_rows (json, g_str_has_suffix (written, "*"), self->limit)))
    return FALSE;

  self->path = g_string_append (dba_bigquery_build_table_path (api, schema, name), "/data");
  self->fields = dba_bigquery_read_fields (dba_json_span_find (json, "schema", "fields", NULL));
  return TRUE;
}

/* Returns: where the statement ends without its LIMIT; 0 if that is not a plain count. */
static guint
read_limit (DbaBigqueryPreview *self, const DbaTokens *tokens)
{
  g_autofree char *digits = dba_tokens_dup_text (tokens, tokens->length - 1, tokens->length);

  self->limit = G_MAXUINT64;
  if (!dba_tokens_are (tokens, tokens->length - 2, "LIMIT"))
    return tokens->length;

  return g_ascii_string_to_unsigned (digits, 10, 1, G_MAXINT64, &self->limit, NULL)
             ? tokens->length - 2
             : 0;
}

DbaBigqueryPreview *
dba_bigquery_preview_new (DbaBigquery *api, const DbaStatement *statement)
{
  g_autoptr (DbaTokens) tokens = dba_tokens_new (DIALECT, statement->sql, NULL);
  g_autoptr (DbaBigqueryPreview) self = g_new0 (DbaBigqueryPreview, 1);
  g_auto (GStrv) columns = NULL;
  g_auto (GStrv) table = NULL;
  guint from = 0;

  /* In a session, a name may be a temporary table's or a variable's. */
  if (tokens == NULL || api->session_id != NULL || statement->n_parameters > 0
      || !dba_tokens_are (tokens, 0, "SELECT"))
    return NULL;

  from = dba_tokens_find (tokens, 0, tokens->length, "FROM");
  columns = read_names (tokens, 1, from, ",");
  table = read_names (tokens, from + 1, read_limit (self, tokens), ".");
  if (table == NULL || (columns == NULL && !(from == 2 && dba_tokens_are (tokens, 1, "*")))
      || !find_table (self, api, table, statement->is_unasked) || !pick_fields (self, columns))
    return NULL;

  return g_steal_pointer (&self);
}
