#include "table/dba-row-document.h"

#include "base/dba-json-span.h"
#include "base/dba-json.h"
#include "table/formats/dba-format.h"

/* Past this, the rest of a name stays one key. */
#define MAX_DEPTH 100

/* A value, or an object of further ones. */
typedef struct
{
  char *key;
  DbaCell value;
  GPtrArray *members;
  GHashTable *objects; /* those of its members that are objects, by key */
} Node;

static void
node_free (gpointer data)
{
  Node *node = data;

  g_free (node->key);
  g_clear_pointer (&node->members, g_ptr_array_unref);
  g_clear_pointer (&node->objects, g_hash_table_unref);
  g_free (node);
}

/* Takes @key. Without @value it is an object. */
static Node *
node_new (char *key, const DbaCell *value)
{
  Node *node = g_new0 (Node, 1);

  node->key = key;
  if (value != NULL)
    node->value = *value;
  else
    {
      node->members = g_ptr_array_new_with_free_func (node_free);
      node->objects = g_hash_table_new (g_str_hash, g_str_equal);
    }

  return node;
}

static void
add_field (Node *object, const char *path, const DbaCell *value)
{
  g_auto (GStrv) keys = g_strsplit (path, ".", MAX_DEPTH);
  char **key = keys;

  for (; key[0] != NULL && key[1] != NULL; key++)
    {
      Node *inner = g_hash_table_lookup (object->objects, *key);

      if (inner == NULL)
        {
          inner = node_new (g_strdup (*key), NULL);
          g_ptr_array_add (object->members, inner);
          g_hash_table_insert (object->objects, inner->key, inner);
        }
      object = inner;
    }

  g_ptr_array_add (object->members, node_new (g_strdup (*key ?: ""), value));
}

/* Returns: FALSE if the cell is no object, as when it has been masked. */
static gboolean
add_other_fields (Node *root, const DbaCell *cell)
{
  DbaJsonSpan others = { 0 };

  if (!dba_json_span_parse (&others, cell->text, cell->length, NULL)
      || dba_json_span_get_type (others) != DBA_JSON_OBJECT)
    return FALSE;

  for (DbaJsonSpan key, value = { 0 }; dba_json_span_next (others, &key, &value);)
    {
      g_autofree char *path = dba_json_span_dup_text (key);

      if (dba_json_span_get_type (value) != DBA_JSON_NULL)
        add_field (root, path, &(DbaCell){ value.text, value.length, DBA_KIND_JSON });
    }

  return TRUE;
}

static void
append_node (const Node *node, GString *out)
{
  if (node->members == NULL)
    {
      dba_format_append_json_value (out, &node->value);
      return;
    }

  g_string_append_c (out, '{');
  for (guint i = 0; i < node->members->len; i++)
    {
      const Node *member = node->members->pdata[i];

      dba_json_append_string (g_string_append (out, i > 0 ? "," : ""), member->key, -1);
      append_node (member, g_string_append_c (out, ':'));
    }
  g_string_append_c (out, '}');
}

gboolean
dba_result_holds_documents (DbaResult *self)
{
  return dba_result_get_n_columns (self) > 0 && dba_result_get_columns (self)->is_path;
}

void
dba_row_append_document (const DbaCell *row, const DbaColumn *columns, guint n_columns,
                         GString *out)
{
  Node *root = node_new (NULL, NULL);

  for (guint i = 0; i < n_columns; i++)
    if (row[i].kind != DBA_KIND_NULL
        && !(g_str_equal (columns[i].name, DBA_OTHER_FIELDS) && add_other_fields (root, &row[i])))
      add_field (root, columns[i].name, &row[i]);

  append_node (root, out);
  node_free (root);
}
