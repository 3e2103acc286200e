#include "ui/chat/dba-chat-pane-private.h"

#include "agent/dba-route.h"
#include "app/dba-text.h"
#include "base/dba-json.h"
#include "ui/chat/dba-figure-marks.h"
#include "ui/common/dba-ui.h"

#define MAX_TITLE_CHARS 48

static DbaToolResult *
get_result (DbaChatPane *self, guint index)
{
  GPtrArray *steps = dba_transcript_get_steps (self->transcript);

  return index < steps->len ? ((DbaStep *) steps->pdata[index])->result : NULL;
}

void
dba_chat_pane_show_result (DbaChatPane *self, guint index, gboolean asked)
{
  GPtrArray *steps = dba_transcript_get_steps (self->transcript);
  DbaToolResult *result = get_result (self, index);
  DbaStep *question = NULL;
  g_autofree char *opening = NULL;
  g_autofree char *title = NULL;

  if (result == NULL || result->rows == NULL)
    return;

  if (!asked && dba_transcript_folds_sql (self->transcript, index))
    return;

  question = steps->pdata[dba_transcript_find_question (self->transcript, index)];
  if (!asked && question->route != NULL && result->chart == NULL
      && (dba_route_get_given (question->route) & DBA_COMPONENTS_ROWS) == 0)
    return;

  opening = g_strndup (question->message->text, strcspn (question->message->text, "\n"));
  title =
      dba_text_shorten (dba_json_get_string (result->chart, "title") ?: opening, MAX_TITLE_CHARS);
  g_signal_emit_by_name (
      self, ((DbaStep *) steps->pdata[index])->from == DBA_FROM_OTHER ? "show-rows" : "show-result",
      title, result, asked);
}

void
dba_chat_pane_show_figure (DbaChatPane *self, guint index, guint number)
{
  GPtrArray *steps = dba_transcript_get_steps (self->transcript);
  const DbaFigure *figure = dba_figure_find (steps, index, number);
  g_autofree char *source = figure != NULL ? dba_figure_describe (figure, steps) : NULL;

  if (figure == NULL)
    return;

  /* The keyboard gets no tooltip, and only a cell speaks for itself. */
  if (figure->support != DBA_SUPPORT_CELL)
    dba_ui_toast (GTK_WIDGET (self), "%s", source);
  if (figure->support == DBA_SUPPORT_NONE)
    return;

  /* The workspace keeps a tab that has the focus in front. */
  if (gtk_widget_get_focus_child (GTK_WIDGET (self)) == NULL)
    gtk_widget_grab_focus (GTK_WIDGET (self));
  dba_chat_pane_show_result (self, figure->step, TRUE);
  if (figure->support != DBA_SUPPORT_ROW_COUNT)
    g_signal_emit_by_name (self, "show-cell", (guint) figure->row, figure->column);
}

void
dba_chat_pane_open_tab (DbaChatPane *self, guint index)
{
  DbaToolResult *result = get_result (self, index);
  JsonObject *tab = result != NULL ? dba_json_get_object (result->data, "tab") : NULL;
  g_autofree char *state = tab != NULL ? dba_json_object_to_string (tab) : NULL;
  GPtrArray *steps = dba_transcript_get_steps (self->transcript);

  /* A tab acts on the database that is showing. */
  if (state != NULL && ((DbaStep *) steps->pdata[index])->from != DBA_FROM_OTHER)
    gtk_widget_activate_action (GTK_WIDGET (self), "win.open-tab", "s", state);
}
