#include "ui/chat/dba-figure-marks.h"

#include "app/dba-text.h"
#include "ui/markdown/dba-marks.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARS 40

static DbaResult *
get_rows (GPtrArray *steps, guint index)
{
  DbaToolResult *result = index < steps->len ? ((DbaStep *) steps->pdata[index])->result : NULL;

  return result != NULL ? result->rows : NULL;
}

/* A saved result may have lost its last rows, or all of them. */
const DbaFigure *
dba_figure_find (GPtrArray *steps, guint index, guint number)
{
  DbaReview *review = index < steps->len ? ((DbaStep *) steps->pdata[index])->review : NULL;
  const DbaFigure *figure = NULL;
  DbaResult *rows = NULL;

  if (review == NULL || number >= review->figures->len)
    return NULL;

  figure = &g_array_index (review->figures, DbaFigure, number);
  rows = get_rows (steps, figure->step);
  if (figure->support == DBA_SUPPORT_NONE)
    return figure;

  return rows != NULL && figure->column < dba_result_get_n_columns (rows)
                 && figure->row < MAX (dba_result_get_n_rows (rows), 1)
             ? figure
             : NULL;
}

char *
dba_figure_describe (const DbaFigure *figure, GPtrArray *steps)
{
  g_autofree char *column = NULL;

  if (figure->support == DBA_SUPPORT_NONE)
    return g_strdup (_ ("This figure is in no result. The model worked it out or made it up."));
  if (figure->support == DBA_SUPPORT_ROW_COUNT)
    return g_strdup (_ ("The number of rows in the result"));

  column = dba_text_shorten (
      dba_result_get_columns (get_rows (steps, figure->step))[figure->column].name, MAX_NAME_CHARS);
  if (figure->support == DBA_SUPPORT_TOTAL)
    return g_strdup_printf (_ ("The sum of the column “%s”"), column);

  return g_strdup_printf (_ ("From “%s” in row %'lu"), column, (gulong) figure->row + 1);
}

GArray *
dba_figure_marks_new (GPtrArray *steps, guint index)
{
  DbaReview *review = ((DbaStep *) steps->pdata[index])->review;
  GArray *marks = dba_marks_new ();

  for (guint i = 0; review != NULL && i < review->figures->len; i++)
    {
      const DbaFigure *figure = dba_figure_find (steps, index, i);

      if (figure != NULL)
        g_array_append_vals (marks,
                             &(DbaMark){ figure->start, figure->end,
                                         g_strdup_printf ("chat.show-figure((%u,%u))", index, i),
                                         dba_figure_describe (figure, steps),
                                         figure->support == DBA_SUPPORT_NONE },
                             1);
    }

  return marks;
}
