#include "guard/dba-masking.h"

#include "base/dba-files.h"
#include "guard/dba-personal.h"

#include <string.h>

#define PLACEHOLDER_DIGITS 10

/* A placeholder is a keyed digest, so that a guess cannot be tried against it elsewhere. The key is
 * kept so that a resumed conversation meets the same ones; failing that, it lasts for the process.
 */
static char *
load_key (void)
{
  g_autofree char *path = dba_files_build_state_path ("placeholder-salt");
  char *key = NULL;

  if (g_file_get_contents (path, &key, NULL, NULL) && g_uuid_string_is_valid (key))
    return key;

  g_free (key);
  key = g_uuid_string_random ();
  if (dba_files_make_parents (path, NULL))
    g_file_set_contents_full (path, key, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0600, NULL);

  return key;
}

static void
append_placeholder (GString *out, const char *value, gsize length)
{
  static char *key;
  g_autofree char *digest = NULL;

  if (g_once_init_enter (&key))
    g_once_init_leave (&key, load_key ());

  digest = g_compute_hmac_for_data (G_CHECKSUM_SHA256, (const guchar *) key, strlen (key),
                                    (const guchar *) value, length);
  g_string_append_printf (out, "[masked:%.*s]", PLACEHOLDER_DIGITS, digest);
}

/* A column that is not personal may still mention an address here and there. */
static gboolean
hide_mentions (const DbaCell *cell, GString *out)
{
  int copied = 0;

  for (int start = 0, end = 0; dba_personal_find (cell, &start, &end); copied = end)
    {
      g_string_append_len (out, cell->text + copied, start - copied);
      append_placeholder (out, cell->text + start, end - start);
    }

  if (copied > 0)
    g_string_append_len (out, cell->text + copied, cell->length - copied);
  return copied > 0;
}

/* Returns: whether @out now stands for the cell. */
static gboolean
mask_cell (const DbaCell *cell, DbaVerdict verdict, GString *out)
{
  g_string_truncate (out, 0);
  if (verdict == DBA_VERDICT_CLEARED || cell->kind == DBA_KIND_NULL || cell->length == 0)
    return FALSE;
  if (verdict != DBA_VERDICT_MASKED)
    return hide_mentions (cell, out);

  append_placeholder (out, cell->text, cell->length);
  return TRUE;
}

/* Where no sample could be had, the result stands in for one. */
static DbaVerdict
judge_values (DbaRowReader *reader, guint64 n_rows, guint column)
{
  DbaPersonalTally tally = { 0 };

  for (guint64 row = 0; row < n_rows; row++)
    {
      const DbaCell *cell = &dba_row_reader_get (reader, row)[column];

      if (cell->kind != DBA_KIND_NUMBER)
        dba_personal_tally_add (&tally, cell);
    }

  return dba_personal_tally_is_personal (&tally) ? DBA_VERDICT_MASKED : DBA_VERDICT_PLAIN;
}

DbaResult *
dba_masking_apply (DbaResult *rows, guint max_rows, DbaVerdict *verdicts, GError **error)
{
  guint n_columns = dba_result_get_n_columns (rows);
  guint64 n_rows = MIN (max_rows, dba_result_get_n_rows (rows));
  g_autoptr (DbaResult) masked = dba_result_new (dba_result_get_columns (rows), n_columns);
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (1024);
  g_autoptr (GString) text = g_string_new (NULL);
  g_autofree DbaCell *cells = g_new0 (DbaCell, n_columns + 1);
  g_autofree gboolean *changed = g_new0 (gboolean, n_columns + 1);

  for (guint i = 0; i < n_columns; i++)
    if (verdicts[i] == DBA_VERDICT_UNSAMPLED)
      verdicts[i] = judge_values (reader, n_rows, i);

  for (guint64 row = 0; row < n_rows; row++)
    {
      memcpy (cells, dba_row_reader_get (reader, row), n_columns * sizeof *cells);
      for (guint i = 0; i < n_columns; i++)
        if (mask_cell (&cells[i], verdicts[i], text))
          {
            cells[i] = (DbaCell){ g_string_chunk_insert_len (texts, text->str, text->len),
                                  text->len, DBA_KIND_TEXT };
            changed[i] = TRUE;
          }
      if (!dba_result_append (masked, cells, error))
        return NULL;
    }

  for (guint i = 0; i < n_columns; i++)
    verdicts[i] = changed[i] ? DBA_VERDICT_MASKED : verdicts[i];
  dba_result_finish (masked,
                     n_rows < dba_result_get_n_rows (rows) ? DBA_RESULT_TRUNCATED
                                                           : dba_result_get_state (rows),
                     dba_result_get_elapsed_us (rows));
  return g_steal_pointer (&masked);
}
