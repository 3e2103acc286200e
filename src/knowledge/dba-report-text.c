/* A report's words, whose figures are filled in from its results, and the whole as Markdown. */

#include "knowledge/dba-report.h"

#include "base/dba-error.h"
#include "base/dba-markdown.h"
#include "table/dba-slice.h"

#include <glib/gi18n.h>

#define MAX_TABLE_ROWS 200
#define MAX_TABLE_BYTES 500000
#define MAX_VALUE_CHARS 200

/* {column} or {column:row} */
#define CELL "\\{([^{}\\n:\"']{1,200})(?::([1-9]\\d{0,8}))?\\}"

/* A number that is no part of a word such as Q1, no year and no list's marker. */
#define FIGURE                                                                                     \
  "(?:" CELL "|^[ \\t]*\\d+[.)] )(*SKIP)(*FAIL)"                                                   \
  "|(?<![\\w.,])(?!(?:19|20)\\d\\d(?![.,]?\\d))\\d+(?:[.,]\\d+)*"

static gboolean
has_number (const char *sql, const char *number)
{
  for (const char *at = sql; sql != NULL && (at = strstr (at, number)) != NULL; at++)
    if ((at == sql || !g_ascii_isdigit (at[-1])) && !g_ascii_isdigit (at[strlen (number)]))
      return TRUE;

  return FALSE;
}

static gboolean
is_in_a_statement (DbaReport *self, const char *figure)
{
  g_autoptr (GString) number = g_string_new (figure);

  g_string_replace (number, ",", "", 0);
  for (guint i = 0; i < self->sections->len; i++)
    if (has_number (((DbaReportSection *) self->sections->pdata[i])->sql, number->str))
      return TRUE;

  return FALSE;
}

static gboolean
check_figures (DbaReport *self, const char *text, GError **error)
{
  g_autoptr (GRegex) regex = g_regex_new (FIGURE, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  for (g_regex_match (regex, text ?: "", 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *figure = g_match_info_fetch (match, 0);

      if (is_in_a_statement (self, figure))
        continue;

      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                   "The figure %s is typed in, but a report's figures come from its results.",
                   figure);
      dba_error_set_hint (error, "Have a statement give it, and write {column} in the prose, or "
                                 "{column:2} for the second row.");
      return FALSE;
    }

  return TRUE;
}

gboolean
dba_report_check_figures (DbaReport *self, GError **error)
{
  for (guint i = 0; i < self->sections->len; i++)
    {
      const DbaReportSection *section = self->sections->pdata[i];

      if (!check_figures (self, section->heading, error)
          || !check_figures (self, section->prose, error))
        return FALSE;
    }

  return check_figures (self, self->title, error);
}

static DbaResult *
find_in_section (const DbaReportSection *section, const char *name, guint *column)
{
  DbaResult *rows = section->reading != NULL ? section->reading->rows : NULL;

  for (*column = 0; rows != NULL && *column < dba_result_get_n_columns (rows); ++*column)
    if (g_ascii_strcasecmp (dba_result_get_columns (rows)[*column].name, name) == 0)
      return rows;

  return NULL;
}

/* A section with a statement speaks of its own result, and one without of the first that has such
 * a column. While a statement has failed, it cannot be known which that would be. */
static DbaResult *
find_column (DbaReport *self, guint index, const char *name, guint *column)
{
  const DbaReportSection *section = self->sections->pdata[index];
  DbaResult *rows = NULL;

  if (section->sql != NULL)
    return find_in_section (section, name, column);

  for (guint i = 0; rows == NULL && i < self->sections->len; i++)
    {
      section = self->sections->pdata[i];
      if (section->sql != NULL && section->reading == NULL)
        return NULL;
      rows = find_in_section (section, name, column);
    }

  return rows;
}

static void
append_value (GString *out, DbaResult *rows, guint64 row, guint column)
{
  g_autoptr (DbaRowReader) reader = NULL;
  g_autoptr (GString) text = NULL;

  if (rows == NULL || row >= dba_result_get_n_rows (rows))
    {
      g_string_append (out, "—");
      return;
    }

  reader = dba_row_reader_new (rows);
  text = g_string_new (NULL);
  dba_cell_append_display (&dba_row_reader_get (reader, row)[column], text, MAX_VALUE_CHARS);
  dba_markdown_append_text (out, text->str);
}

/* Returns: (transfer full): the first name that is of no column, or NULL. */
static char *
fill_prose (DbaReport *self, guint index, GString *out)
{
  const char *prose = ((DbaReportSection *) self->sections->pdata[index])->prose ?: "";
  g_autoptr (GRegex) regex = g_regex_new (CELL, 0, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  char *unknown = NULL;
  int start = 0, end = 0, done = 0;

  for (g_regex_match (regex, prose, 0, &match); g_match_info_matches (match);
       g_match_info_next (match, NULL))
    {
      g_autofree char *name = g_strstrip (g_match_info_fetch (match, 1));
      g_autofree char *row = g_match_info_fetch (match, 2);
      g_autofree char *before = NULL;
      guint column = 0;
      DbaResult *rows = find_column (self, index, name, &column);

      g_match_info_fetch_pos (match, 0, &start, &end);
      before = g_strndup (prose + done, start - done);
      dba_markdown_append_prose (out, before);
      append_value (out, rows, MAX (g_ascii_strtoull (row ?: "", NULL, 10), 1) - 1, column);
      done = end;
      if (rows == NULL && unknown == NULL)
        unknown = g_steal_pointer (&name);
    }
  dba_markdown_append_prose (out, prose + done);

  return unknown;
}

gboolean
dba_report_check_cells (DbaReport *self, GError **error)
{
  for (guint i = 0; i < self->sections->len; i++)
    {
      g_autoptr (GString) prose = g_string_new (NULL);
      g_autofree char *unknown = fill_prose (self, i, prose);

      if (unknown != NULL)
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                       "Section %u: the prose has {%s}, but there is no such column in its result.",
                       i + 1, unknown);
          return FALSE;
        }
    }

  return TRUE;
}

void
dba_report_append_opening (DbaReport *self, GString *out)
{
  g_autoptr (GDateTime) time = g_date_time_new_from_unix_local (self->time / G_USEC_PER_SEC);
  g_autofree char *date = g_date_time_format (time, "%F %R");

  dba_markdown_append_text (g_string_append (out, "# "), self->title);
  dba_markdown_append_text (g_string_append (out, "\n\n*"), self->database ?: _ ("Report"));
  g_string_append_printf (out, " · %s*\n\n", self->time > 0 ? date : _ ("not run yet"));
}

void
dba_report_append_words (DbaReport *self, guint index, GString *out)
{
  const DbaReportSection *section = self->sections->pdata[index];

  if (section->heading != NULL)
    {
      dba_markdown_append_text (g_string_append (out, "## "), section->heading);
      g_string_append (out, "\n\n");
    }
  if (section->prose != NULL)
    {
      g_free (fill_prose (self, index, out));
      g_string_append (out, "\n\n");
    }
  if (section->error != NULL)
    {
      g_string_append_printf (out, "> **%s** ",
                              section->reading != NULL ? _ ("No chart:") : _ ("The query failed:"));
      dba_markdown_append_text (out, section->error->message);
      g_string_append (out, "\n\n");
    }
}

static void
append_rows (GString *out, DbaResult *rows)
{
  g_autoptr (DbaSlice) slice = dba_slice_new (rows);
  guint n_shown = MIN (dba_result_get_n_rows (rows), MAX_TABLE_ROWS);
  g_autoptr (GBytes) table = NULL;

  if (n_shown == 0)
    {
      g_string_append_printf (out, "*%s*\n\n", _ ("No rows"));
      return;
    }

  dba_slice_add_rows (slice, 0, n_shown);
  for (guint i = 0; i < dba_result_get_n_columns (rows); i++)
    g_array_append_val (slice->columns, i);
  table = dba_slice_to_bytes (slice, dba_format_find ("markdown"), &(DbaWriteOptions){ 0 },
                              MAX_TABLE_BYTES, NULL, NULL);
  if (table == NULL)
    {
      g_string_append_printf (out, "*%s*\n\n", _ ("The rows are too long for a document."));
      return;
    }

  g_string_append_len (out, g_bytes_get_data (table, NULL), g_bytes_get_size (table));
  g_string_append_c (out, '\n');
  if (n_shown < dba_result_get_n_rows (rows) || dba_result_get_state (rows) != DBA_RESULT_COMPLETE)
    {
      g_string_append_printf (g_string_append_c (out, '*'),
                              ngettext ("Only the first %u row is shown.",
                                        "Only the first %u rows are shown.", n_shown),
                              n_shown);
      g_string_append (out, "*\n\n");
    }
}

char *
dba_report_to_markdown (DbaReport *self, GPtrArray *charts)
{
  GString *out = g_string_new (NULL);

  dba_report_append_opening (self, out);
  for (guint i = 0; i < self->sections->len; i++)
    {
      const DbaReportSection *section = self->sections->pdata[i];

      dba_report_append_words (self, i, out);
      if (charts != NULL && charts->pdata[i] != NULL)
        {
          dba_markdown_append_text (g_string_append (out, "!["), section->chart->title);
          g_string_append_printf (out, "](%s)\n\n", (char *) charts->pdata[i]);
        }
      if (section->reading != NULL)
        append_rows (out, section->reading->rows);
      if (section->sql != NULL)
        dba_markdown_append_block (out, "sql", section->sql);
    }

  return g_string_free (g_string_truncate (out, out->len - 1), FALSE);
}
