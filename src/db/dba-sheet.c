#include "db/dba-sheet.h"

#include "base/dba-error.h"
#include "db/dba-catalog-private.h"

#include <glib/gi18n.h>

static GMutex surveys_lock;
static GHashTable *surveys; /* of DbaCsv, which holds no rows, by URL */

gboolean
dba_sheet_is_path (const char *path)
{
  const char *dot = strrchr (path, '.') ?: "";

  return g_ascii_strcasecmp (dot, ".csv") == 0 || g_ascii_strcasecmp (dot, ".tsv") == 0;
}

static char *
dup_url_with (const DbaAddress *address, const char *option, const char *value)
{
  g_autoptr (DbaAddress) copy = dba_address_copy (address);

  dba_address_set_option (copy, option, value);
  return dba_address_to_url (copy);
}

static gboolean
check_column (const DbaAddress *address, const DbaCsvColumn *column, GError **error)
{
  gboolean has_numbers = dba_csv_column_has_numbers (column);
  const char *option = has_numbers ? "decimal-mark" : "date-order";
  g_autofree char *question = NULL;
  g_autofree char *one = NULL;
  g_autofree char *other = NULL;

  if (!dba_csv_column_needs_answer (column, column->type))
    return TRUE;

  question = dba_csv_column_dup_question (column);
  one = dup_url_with (address, option, has_numbers ? "point" : "dmy");
  other = dup_url_with (address, option, has_numbers ? "comma" : "mdy");
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, question);
  dba_error_set_details (error, option, 0);
  dba_error_set_hint (error, _ ("Say which by opening it as %s or as %s"), one, other);
  return FALSE;
}

/* The reader's own hints name the flags of an import. */
static void
explain_options (const DbaAddress *address, GError **error)
{
  g_autofree char *url = dup_url_with (address, "encoding", "windows-1252");

  if (error != NULL && !dba_error_is_cancelled (*error))
    dba_error_set_hint (
        error, _ ("Its URL can give the encoding, delimiter and header-line, as in %s"), url);
}

static void
remember (const DbaAddress *address, DbaCsv *csv)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&surveys_lock);

  if (surveys == NULL)
    surveys =
        g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) dba_csv_unref);
  g_hash_table_insert (surveys, dba_address_to_url (address), dba_csv_ref (csv));
}

DbaCsv *
dba_sheet_survey (const DbaAddress *address, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaCsv) csv = NULL;
  DbaCsvOptions options = { 0 };

  for (const char *const *name = dba_csv_option_names; *name != NULL; name++)
    if (!dba_csv_options_set (&options, *name,
                              g_intern_string (dba_address_get_option (address, *name)), error))
      return NULL;

  csv = dba_csv_new (address->database, &options, cancellable, error);
  if (csv == NULL || !dba_csv_survey (csv, NULL, cancellable, error))
    {
      explain_options (address, error);
      return NULL;
    }

  for (guint i = 0; i < csv->n_columns; i++)
    if (!check_column (address, &csv->columns[i], error))
      return NULL;

  remember (address, csv);
  return g_steal_pointer (&csv);
}

DbaCsv *
dba_sheet_dup_surveyed (const DbaAddress *address)
{
  g_autofree char *url = dba_address_to_url (address);
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&surveys_lock);
  DbaCsv *csv = surveys != NULL ? g_hash_table_lookup (surveys, url) : NULL;

  return csv != NULL ? dba_csv_ref (csv) : NULL;
}

void
dba_sheet_comment_units (const DbaAddress *address, DbaCatalog *catalog)
{
  g_autoptr (DbaCsv) csv = dba_sheet_dup_surveyed (address);
  const DbaTable *table = catalog->tables->len == 1 ? catalog->tables->pdata[0] : NULL;

  for (guint i = 0; csv != NULL && table != NULL && i < csv->n_columns; i++)
    {
      const DbaCsvColumn *source = &csv->columns[i];
      DbaTableColumn *column = (DbaTableColumn *) dba_table_get_column (table, source->name);
      g_autofree char *comment = g_strconcat ("in ", source->tally.unit, NULL);

      if (column != NULL && *source->tally.unit != '\0' && source->type != DBA_VALUE_TEXT)
        column->comment = dba_catalog_keep (catalog, comment, -1);
    }
}
