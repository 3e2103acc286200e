#include "db/dba-json-cells.h"

#include "base/dba-json.h"

static const struct
{
  DbaKind kind;
  const char *name;
} types[] = {
  [DBA_JSON_BOOLEAN] = { DBA_KIND_BOOLEAN, "boolean" },
  [DBA_JSON_NUMBER] = { DBA_KIND_NUMBER, "number" },
  [DBA_JSON_STRING] = { DBA_KIND_TEXT, "string" },
  [DBA_JSON_ARRAY] = { DBA_KIND_JSON, "array" },
  [DBA_JSON_OBJECT] = { DBA_KIND_JSON, "object" },
};

DbaCell
dba_json_to_cell (DbaJsonSpan value, GString *scratch)
{
  DbaKind kind = types[dba_json_span_get_type (value)].kind;
  const char *text = NULL;
  gsize length = 0;

  if (kind == DBA_KIND_NULL)
    return (DbaCell){ 0 };

  text = dba_json_span_get_text (value, scratch, &length);
  return (DbaCell){ text, length, kind };
}

const char *
dba_json_get_type_name (DbaJsonSpan value)
{
  return types[dba_json_span_get_type (value)].name;
}

void
dba_json_append_parameter (GString *out, const DbaCell *cell)
{
  DbaJsonSpan number = { 0 };
  gboolean truth = FALSE;

  if (cell->kind == DBA_KIND_NULL)
    g_string_append (out, "null");
  else if (cell->kind == DBA_KIND_BOOLEAN && dba_cell_to_boolean (cell, &truth))
    g_string_append (out, truth ? "true" : "false");
  else if (cell->kind == DBA_KIND_NUMBER
           && dba_json_span_parse (&number, cell->text, cell->length, NULL)
           && dba_json_span_get_type (number) == DBA_JSON_NUMBER)
    g_string_append_len (out, number.text, number.length);
  else
    dba_json_append_string (out, cell->text, cell->length);
}

void
dba_documents_add_json (DbaDocuments *documents, const char *key, DbaJsonSpan value,
                        GString *scratch)
{
  DbaJsonType type = dba_json_span_get_type (value);
  DbaCell cell = { 0 };

  if (type == DBA_JSON_OBJECT)
    {
      dba_documents_enter (documents, key);
      dba_documents_add_members (documents, value, scratch);
      dba_documents_leave (documents);
      return;
    }

  cell = dba_json_to_cell (value, scratch);
  dba_documents_add (documents, key, &cell, types[type].name);
}

void
dba_documents_add_members (DbaDocuments *documents, DbaJsonSpan object, GString *scratch)
{
  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (object, &key, &value);)
    {
      g_autofree char *name = dba_json_span_dup_text (key);

      dba_documents_add_json (documents, name ?: "", value, scratch);
    }
}
