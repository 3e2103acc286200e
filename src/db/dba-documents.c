#include "db/dba-documents.h"

#include "base/dba-json.h"
#include "table/formats/dba-format.h"

#include <string.h>

/* How much is held back to choose the columns. */
#define MAX_HELD_DOCUMENTS 2000
#define MAX_HELD_BYTES (8 << 20)
#define MAX_COLUMNS 500

/* These stand where a column's index would. */
#define OTHER_FIELDS G_MAXUINT
#define END_OF_DOCUMENT (G_MAXUINT - 1)

typedef struct
{
  char *name;
  guint index;
  GPtrArray *types;
  DbaKind kind;
  gboolean is_mixed;
  guint64 filled_by; /* the number of the last document that had it */
} Column;

typedef struct
{
  guint column;
  DbaKind kind;
  gsize offset; /* in the texts */
  gsize length;
} Value;

typedef struct
{
  gsize path_length;
  guint64 n_added;
} Level;

struct _DbaDocuments
{
  DbaDocumentFunc read;
  gpointer user_data;
  gboolean has_ended;
  GError *failure;

  GPtrArray *columns;
  GHashTable *by_name;
  gboolean is_settled;
  gboolean has_others;

  /* The documents that are held. */
  GArray *values;
  GString *texts;
  guint next_value;

  /* The one that is being read. */
  guint64 number;
  guint64 n_added;
  GString *path; /* empty, or ends in a dot */
  GArray *levels;
  GString *others;
};

static void
column_free (Column *column)
{
  g_free (column->name);
  g_ptr_array_unref (column->types);
  g_free (column);
}

DbaDocuments *
dba_documents_new (DbaDocumentFunc read, gpointer user_data)
{
  DbaDocuments *self = g_new0 (DbaDocuments, 1);

  self->read = read;
  self->user_data = user_data;
  self->columns = g_ptr_array_new_with_free_func ((GDestroyNotify) column_free);
  self->by_name = g_hash_table_new (g_str_hash, g_str_equal);
  self->values = g_array_new (FALSE, FALSE, sizeof (Value));
  self->texts = g_string_new (NULL);
  self->path = g_string_new (NULL);
  self->levels = g_array_new (FALSE, FALSE, sizeof (Level));
  self->others = g_string_new (NULL);

  return self;
}

void
dba_documents_free (DbaDocuments *self)
{
  g_clear_error (&self->failure);
  g_hash_table_unref (self->by_name);
  g_ptr_array_unref (self->columns);
  g_array_unref (self->values);
  g_string_free (self->texts, TRUE);
  g_string_free (self->path, TRUE);
  g_array_unref (self->levels);
  g_string_free (self->others, TRUE);
  g_free (self);
}

/* A name that is not UTF-8 would be shown as another, and so be traced to the wrong field. */
static Column *
find_column (DbaDocuments *self, const char *name)
{
  Column *column = g_hash_table_lookup (self->by_name, name);

  if (column != NULL || self->is_settled || self->columns->len == MAX_COLUMNS
      || g_str_equal (name, DBA_OTHER_FIELDS) || !g_utf8_validate (name, -1, NULL))
    return column;

  column = g_new0 (Column, 1);
  column->name = g_strdup (name);
  column->index = self->columns->len;
  column->types = g_ptr_array_new_with_free_func (g_free);
  g_ptr_array_add (self->columns, column);
  g_hash_table_insert (self->by_name, column->name, column);

  return column;
}

static void
note_type (Column *column, const char *type, DbaKind kind)
{
  if (kind == DBA_KIND_NULL)
    return;

  column->is_mixed |= column->kind != DBA_KIND_NULL && column->kind != kind;
  column->kind = kind;
  if (type != NULL && !g_ptr_array_find_with_equal_func (column->types, type, g_str_equal, NULL))
    g_ptr_array_add (column->types, g_strdup (type));
}

void
dba_documents_declare (DbaDocuments *self, const char *name, const char *type, DbaKind kind)
{
  Column *column = find_column (self, name);

  if (column != NULL)
    note_type (column, type, kind);
}

static void
hold (DbaDocuments *self, guint column, const DbaCell *cell)
{
  Value value = { column, cell->kind, self->texts->len, cell->length };

  g_string_append_len (self->texts, cell->text ?: "", cell->length);
  g_array_append_val (self->values, value);
}

static void
add_other (DbaDocuments *self, const DbaCell *value)
{
  g_string_append_c (self->others, self->others->len == 0 ? '{' : ',');
  dba_json_append_string (self->others, self->path->str, self->path->len);
  g_string_append_c (self->others, ':');
  dba_format_append_json_value (self->others, value);
}

void
dba_documents_add (DbaDocuments *self, const char *key, const DbaCell *value, const char *type)
{
  gsize path_length = self->path->len;
  Column *column = find_column (self, g_string_append (self->path, key)->str);

  /* A document can have one name twice, as with "a.b" beside {"a": {"b": …}}. */
  if (column == NULL || column->filled_by == self->number)
    add_other (self, value);
  else
    {
      column->filled_by = self->number;
      hold (self, column->index, value);
      if (!self->is_settled)
        note_type (column, type, value->kind);
    }

  self->n_added++;
  g_string_truncate (self->path, path_length);
}

void
dba_documents_enter (DbaDocuments *self, const char *key)
{
  Level level = { self->path->len, self->n_added };

  g_array_append_val (self->levels, level);
  g_string_append_c (g_string_append (self->path, key), '.');
}

void
dba_documents_leave (DbaDocuments *self)
{
  Level level = g_array_index (self->levels, Level, self->levels->len - 1);

  if (level.n_added == self->n_added)
    {
      g_string_truncate (self->path, self->path->len - 1);
      dba_documents_add (self, "", &(DbaCell){ "{}", 2, DBA_KIND_JSON }, "object");
    }

  g_string_truncate (self->path, level.path_length);
  g_array_set_size (self->levels, self->levels->len - 1);
}

static gboolean
read_document (DbaDocuments *self)
{
  guint n_values = self->values->len;

  self->number++;
  g_string_truncate (self->others, 0);
  self->has_ended = self->has_ended || !self->read (self, self->user_data, &self->failure);
  if (self->has_ended)
    {
      g_array_set_size (self->values, n_values);
      return FALSE;
    }

  if (self->others->len > 0)
    {
      g_string_append_c (self->others, '}');
      hold (self, OTHER_FIELDS, &(DbaCell){ self->others->str, self->others->len, DBA_KIND_JSON });
      self->has_others = TRUE;
    }
  hold (self, END_OF_DOCUMENT, &(DbaCell){ 0 });

  return TRUE;
}

static DbaColumn
describe_column (Column *column, DbaRun *run)
{
  g_autofree char *types = NULL;

  g_ptr_array_add (column->types, NULL);
  types = g_strjoinv (" or ", (char **) column->types->pdata);

  return (DbaColumn){ dba_run_keep (run, column->name), dba_run_keep (run, types),
                      column->is_mixed ? DBA_KIND_NULL : column->kind, .is_path = TRUE };
}

gboolean
dba_documents_start (DbaDocuments *self, DbaRun *run, GError **error)
{
  while (self->number <= MAX_HELD_DOCUMENTS
         && self->texts->len + self->values->len * sizeof (Value) < MAX_HELD_BYTES
         && read_document (self))
    ;

  if (self->failure != NULL && self->values->len == 0)
    {
      g_propagate_error (error, g_steal_pointer (&self->failure));
      return FALSE;
    }

  /* Documents with no fields are rows all the same. */
  self->is_settled = TRUE;
  self->has_others |= !self->has_ended || (self->columns->len == 0 && self->values->len > 0);
  dba_run_set_n_columns (run, self->columns->len + self->has_others);
  for (guint i = 0; i < self->columns->len; i++)
    run->columns[i] = describe_column (self->columns->pdata[i], run);
  if (self->has_others)
    run->columns[self->columns->len] =
        (DbaColumn){ DBA_OTHER_FIELDS, "object", DBA_KIND_JSON, .is_path = TRUE };

  return TRUE;
}

gboolean
dba_documents_next (DbaDocuments *self, DbaRun *run, GError **error)
{
  const Value *value = NULL;

  if (self->next_value == self->values->len)
    {
      self->next_value = 0;
      g_array_set_size (self->values, 0);
      g_string_truncate (self->texts, 0);
      if (!read_document (self))
        {
          if (self->failure != NULL)
            g_propagate_error (error, g_steal_pointer (&self->failure));
          return FALSE;
        }
    }

  memset (run->row, 0, run->n_columns * sizeof *run->row);
  while ((value = &g_array_index (self->values, Value, self->next_value++))->column
         != END_OF_DOCUMENT)
    run->row[MIN (value->column, self->columns->len)] =
        (DbaCell){ self->texts->str + value->offset, value->length, value->kind };

  return TRUE;
}
