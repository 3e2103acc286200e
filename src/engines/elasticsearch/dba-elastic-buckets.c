/* The request leads the walk, since in the reply alone an aggregation's name cannot be told from
 * one of the server's own keys. */

#include "engines/elasticsearch/dba-elastic-buckets.h"

#include "base/dba-json.h"
#include "db/dba-analyzer.h"

typedef struct
{
  GString *rows;
  GString *row; /* the members so far, each before a comma */
  guint64 n_rows;
} Flattener;

static void flatten (Flattener *self, DbaJsonSpan asked, DbaJsonSpan answer);

static void
add (Flattener *self, const char *name, const char *ending, DbaJsonSpan value)
{
  g_autofree char *column = g_strconcat (name, ending, NULL);

  if (value.length == 0)
    return;

  dba_json_append_string (self->row, column, -1);
  g_string_append_printf (self->row, ":%.*s,", (int) value.length, value.text);
}

static void
end_row (Flattener *self)
{
  g_string_append (self->rows, self->n_rows++ > 0 ? ",{" : "{");
  g_string_append_len (self->rows, self->row->str, self->row->len);
  dba_elastic_close_object (self->rows);
}

static DbaJsonSpan
get_either (DbaJsonSpan object, const char *name, const char *other)
{
  DbaJsonSpan found = dba_json_span_get (object, name);

  return found.length > 0 ? found : dba_json_span_get (object, other);
}

static void
add_metric (Flattener *self, const char *name, DbaJsonSpan result)
{
  add (self, name, "", get_either (result, "value_as_string", "value"));
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (result, &key, &value);)
    {
      g_autofree char *part = dba_json_span_dup_text (key);
      g_autofree char *ending = g_strconcat (".", part, NULL);

      if (!g_strv_contains ((const char *[]){ ".value", ".value_as_string", ".meta", NULL },
                            ending))
        add (self, name, g_str_equal (ending, ".values") ? "" : ending, value);
    }
}

static gboolean
is_kind (const char *type, const char *kind)
{
  return g_strcmp0 (dba_analysis_look_up (DBA_ELASTIC_AGGREGATIONS, type), kind) == 0;
}

static void
add_bucket (Flattener *self, const char *name, const char *type, DbaJsonSpan label,
            DbaJsonSpan bucket)
{
  DbaJsonSpan sources = dba_json_span_get (bucket, "key");

  if (!g_str_equal (type, "composite"))
    add (self, name, "", label.length > 0 ? label : get_either (bucket, "key_as_string", "key"));
  else
    for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (sources, &key, &value);)
      {
        g_autofree char *source = dba_json_span_dup_text (key);

        add (self, source ?: name, "", value);
      }

  add (self, name, DBA_ELASTIC_DOC_COUNT, dba_json_span_get (bucket, "doc_count"));
}

/* A walk makes two passes over each level: for what gives one value, and then for what branches. */
static void
walk (Flattener *self, DbaJsonSpan asked, DbaJsonSpan answer, gboolean branches)
{
  for (DbaJsonSpan key, definition = { 0 }; dba_json_span_next (asked, &key, &definition);)
    {
      g_autofree char *name = dba_json_span_dup_text (key) ?: g_strdup ("");
      g_autofree char *type = dba_elastic_dup_aggregation_type (definition, NULL);
      DbaJsonSpan inner = dba_elastic_get_aggregations (definition);
      DbaJsonSpan result = dba_json_span_get (answer, name);
      DbaJsonSpan others = dba_json_span_get (result, "sum_other_doc_count");
      gboolean is_hits = is_kind (type, "hits");
      DbaJsonSpan parts = is_hits ? dba_json_span_find (result, "hits", "hits", NULL)
                                  : dba_json_span_get (result, "buckets");
      gsize before = self->row->len;

      if (is_kind (type, "one bucket"))
        {
          if (!branches)
            add (self, name, DBA_ELASTIC_DOC_COUNT, dba_json_span_get (result, "doc_count"));
          walk (self, inner, result, branches);
          continue;
        }
      if (parts.length == 0 && !branches)
        add_metric (self, name, result);

      for (DbaJsonSpan label, part = { 0 }; branches && dba_json_span_next (parts, &label, &part);)
        {
          if (is_hits)
            {
              add (self, name, "._id", dba_json_span_get (part, "_id"));
              add (self, name, "", dba_json_span_get (part, "_source"));
              add (self, name, ".fields", dba_json_span_get (part, "fields"));
              add (self, name, ".highlight", dba_json_span_get (part, "highlight"));
            }
          else
            add_bucket (self, name, type, label, part);
          if (dba_json_span_get_int (others, 0) > 0)
            add (self, name, DBA_ELASTIC_OTHER_DOCS, others);

          flatten (self, inner, part);
          g_string_truncate (self->row, before);
        }
    }
}

static void
flatten (Flattener *self, DbaJsonSpan asked, DbaJsonSpan answer)
{
  guint64 before = self->n_rows;

  walk (self, asked, answer, FALSE);
  walk (self, asked, answer, TRUE);
  if (self->n_rows == before && self->row->len > 0)
    end_row (self);
}

GString *
dba_elastic_flatten_buckets (DbaJsonSpan asked, DbaJsonSpan answer)
{
  g_autoptr (GString) row = g_string_new (NULL);
  Flattener self = { g_string_new ("["), row };

  flatten (&self, asked, answer);
  return g_string_append_c (self.rows, ']');
}
