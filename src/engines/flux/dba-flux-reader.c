#include "engines/flux/dba-flux-reader.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

struct _DbaFluxReader
{
  DbaWebReply *reply;
  GString *record; /* the texts of the cells, each before a NUL */
  GArray *cells;

  /* Of the current table. Like the cells, they begin with the column of annotations. */
  GStrv types;
  GStrv defaults;
  GStrv names;
};

static const struct
{
  const char *type;
  DbaKind kind;
} kinds[] = {
  { "string", DBA_KIND_TEXT },         { "double", DBA_KIND_NUMBER },
  { "long", DBA_KIND_NUMBER },         { "dateTime", DBA_KIND_TIME },
  { "unsignedLong", DBA_KIND_NUMBER }, { "boolean", DBA_KIND_BOOLEAN },
  { "base64Binary", DBA_KIND_BINARY },
};

DbaFluxReader *
dba_flux_reader_new (DbaWebReply *reply)
{
  DbaFluxReader *self = g_new0 (DbaFluxReader, 1);

  self->reply = reply;
  self->record = g_string_new (NULL);
  self->cells = g_array_new (FALSE, FALSE, sizeof (DbaCell));
  return self;
}

static void
forget_table (DbaFluxReader *self)
{
  g_clear_pointer (&self->types, g_strfreev);
  g_clear_pointer (&self->defaults, g_strfreev);
  g_clear_pointer (&self->names, g_strfreev);
}

void
dba_flux_reader_free (DbaFluxReader *self)
{
  forget_table (self);
  dba_web_reply_free (self->reply);
  g_string_free (self->record, TRUE);
  g_array_unref (self->cells);
  g_free (self);
}

static DbaCell *
get_cell (DbaFluxReader *self, guint index)
{
  return &g_array_index (self->cells, DbaCell, index);
}

/* In place, since no cell is longer than it was written. */
static void
split_record (DbaFluxReader *self)
{
  const char *end = self->record->str + self->record->len;
  char *out = self->record->str;
  char *start = out;
  gboolean is_quoted = FALSE;

  g_array_set_size (self->cells, 0);
  for (const char *in = out; in <= end; in++)
    if (in == end || (*in == ',' && !is_quoted))
      {
        g_array_append_vals (self->cells, &(DbaCell){ start, out - start, DBA_KIND_TEXT }, 1);
        *out++ = '\0';
        start = out;
      }
    else if (*in != '"' || (is_quoted && in[1] == '"' && in++))
      *out++ = *in;
    else
      is_quoted = !is_quoted;
}

/* The server ends every line with CRLF, those within a value too. */
static gboolean
read_record (DbaFluxReader *self, GError **error)
{
  gboolean is_quoted = FALSE;

  g_string_truncate (self->record, 0);
  do
    {
      GError *failure = NULL;
      gboolean is_whole = FALSE;
      gsize length = 0;
      const char *line = dba_web_reply_read_line (self->reply, &length, &is_whole, &failure);

      if (failure != NULL)
        g_propagate_error (error, failure);
      else if (line == NULL ? is_quoted : !is_whole)
        dba_driver_fail_disconnected (error, _ ("The answer ends too early."));
      if (line == NULL || !is_whole)
        return FALSE;

      g_string_append (self->record, is_quoted ? "\n" : "");
      g_string_append_len (self->record, line, length - (length > 0 && line[length - 1] == '\r'));
      for (gsize i = 0; i < length; i++)
        is_quoted ^= line[i] == '"';
    }
  while (is_quoted);

  split_record (self);
  return TRUE;
}

static void
keep_texts (DbaFluxReader *self, GStrv *texts)
{
  g_strfreev (*texts);
  *texts = g_new0 (char *, self->cells->len + 1);
  for (guint i = 0; i < self->cells->len; i++)
    (*texts)[i] = g_utf8_make_valid (get_cell (self, i)->text, get_cell (self, i)->length);
}

static void
read_annotation (DbaFluxReader *self, const char *name)
{
  if (self->names != NULL)
    forget_table (self);

  if (g_str_equal (name, "#default"))
    keep_texts (self, &self->defaults);
  else if (g_str_equal (name, "#datatype"))
    {
      keep_texts (self, &self->types);
      for (char **type = self->types; *type != NULL; type++)
        (*type)[strcspn (*type, ":")] = '\0';
    }
}

/* Empty text and null are written alike. */
static void
type_cell (DbaCell *cell, const char *type, const char *fallback)
{
  gsize length = 0;

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_str_equal (type, kinds[i].type))
      {
        cell->kind = kinds[i].kind;
        break;
      }

  if (cell->length == 0 && *fallback == '\0')
    *cell = (DbaCell){ 0 };
  else if (cell->length == 0)
    *cell = (DbaCell){ fallback, strlen (fallback),
                       cell->kind == DBA_KIND_BINARY ? DBA_KIND_TEXT : cell->kind };
  else if (cell->kind == DBA_KIND_BINARY && cell->length > 1)
    {
      g_base64_decode_inplace ((char *) cell->text, &length);
      cell->length = length;
    }
}

static gboolean
finish_row (DbaFluxReader *self, GError **error)
{
  guint n_cells = self->cells->len;

  /* A failure after the first rows comes as a table of its own. */
  if (n_cells > 1 && g_strcmp0 (self->names[1], "error") == 0)
    return dba_driver_fail (error, DBA_ERROR_QUERY, get_cell (self, 1)->text, "runtime", 0);

  if (n_cells < 3 || self->types == NULL || g_strv_length (self->types) != n_cells
      || g_strv_length (self->names) != n_cells
      || (self->defaults != NULL && g_strv_length (self->defaults) != n_cells))
    return dba_driver_fail_disconnected (error, _ ("The answer is not InfluxDB’s."));

  for (guint i = 1; i < n_cells; i++)
    type_cell (get_cell (self, i), self->types[i], self->defaults != NULL ? self->defaults[i] : "");

  return TRUE;
}

gboolean
dba_flux_reader_next (DbaFluxReader *self, GError **error)
{
  while (read_record (self, error))
    if (self->record->len == 0)
      forget_table (self);
    else if (*get_cell (self, 0)->text == '#')
      read_annotation (self, get_cell (self, 0)->text);
    else if (self->names == NULL)
      keep_texts (self, &self->names);
    else
      return finish_row (self, error);

  return FALSE;
}

guint
dba_flux_reader_get_n_columns (DbaFluxReader *self)
{
  return self->cells->len - 1;
}

const char *
dba_flux_reader_get_name (DbaFluxReader *self, guint index)
{
  return self->names[index + 1];
}

const char *
dba_flux_reader_get_type (DbaFluxReader *self, guint index)
{
  return self->types[index + 1];
}

const DbaCell *
dba_flux_reader_get_cell (DbaFluxReader *self, guint index)
{
  return get_cell (self, index + 1);
}

const char *
dba_flux_reader_get (DbaFluxReader *self, const char *name)
{
  for (guint i = 1; i < self->cells->len; i++)
    if (g_str_equal (self->names[i], name))
      return get_cell (self, i)->text ?: "";

  return "";
}
