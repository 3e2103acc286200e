#include "ui/grid/dba-value-page.h"

#include "base/dba-replace.h"
#include "table/dba-row-document.h"
#include "ui/common/dba-job.h"
#include "ui/common/dba-ui.h"
#include "ui/editor/dba-language.h"
#include "ui/grid/dba-value-form.h"
#include "ui/theme/dba-theme.h"

#include <glib/gi18n.h>

/* In place of a column: the row, as one document. */
#define WHOLE_ROW G_MAXUINT

/* A cell, and what a job has made of it or is to do with it. */
typedef struct
{
  DbaResult *result;
  guint row;
  guint column;
  DbaKind kind;
  DbaValueForm *form;
  GFile *file;
} Work;

struct _DbaValuePage
{
  AdwBin parent_instance;

  GtkLabel *title;
  GtkLabel *subtitle;
  GtkStack *stack;
  GtkTextView *text;
  GtkPicture *picture;
  GtkLabel *absent;
  GtkWidget *cut_notice;

  Work shown;
  DbaJob *preparing;
  DbaJob *saving;
};

G_DEFINE_FINAL_TYPE (DbaValuePage, dba_value_page, ADW_TYPE_BIN)

static Work *
work_new (DbaValuePage *self)
{
  Work *work = g_memdup2 (&self->shown, sizeof (Work));

  g_object_ref (work->result);
  return work;
}

static void
work_free (gpointer data)
{
  Work *work = data;

  g_object_unref (work->result);
  g_clear_pointer (&work->form, dba_value_form_free);
  g_clear_object (&work->file);
  g_free (work);
}

/* Lends it from @reader or @buffer. */
static DbaCell
read_cell (const Work *work, DbaRowReader *reader, GString *buffer)
{
  const DbaCell *row = dba_row_reader_get (reader, work->row);

  if (work->column != WHOLE_ROW)
    return row[work->column];

  dba_row_append_document (row, dba_result_get_columns (work->result),
                           dba_result_get_n_columns (work->result), buffer);
  return (DbaCell){ buffer->str, buffer->len, DBA_KIND_JSON };
}

static gboolean
preparing_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Work *work = data;
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (work->result);
  g_autoptr (GString) buffer = g_string_new (NULL);
  DbaCell cell;

  if (g_cancellable_set_error_if_cancelled (cancellable, error))
    return FALSE;

  cell = read_cell (work, reader, buffer);
  work->form = dba_value_form_new (&cell);
  return TRUE;
}

static void
show_heading (DbaValuePage *self, const Work *work)
{
  const DbaColumn *column = NULL;
  g_autoptr (GString) text = g_string_new (NULL);

  if (work->column == WHOLE_ROW)
    {
      g_string_printf (text, _ ("Document %'u"), work->row + 1);
      gtk_label_set_text (self->title, text->str);
      gtk_label_set_text (self->subtitle, _ ("Fields that are null are left out"));
      return;
    }

  column = &dba_result_get_columns (work->result)[work->column];
  dba_grid_word_name (column->name, text);
  gtk_label_set_text (self->title, text->str);

  dba_grid_word_name (column->type, text);
  if (work->form->size != NULL)
    g_string_append_printf (text, text->len > 0 ? " · %s" : "%s", work->form->size);
  gtk_label_set_text (self->subtitle, text->str);
}

static void
show_absent (DbaValuePage *self, const char *word)
{
  gtk_label_set_text (self->absent, word);
  gtk_stack_set_visible_child_name (self->stack, "absent");
}

static void
preparing_done (gpointer widget, gpointer data)
{
  DbaValuePage *self = widget;
  const Work *work = data;
  const DbaValueForm *form = work->form;
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (self->text);
  gboolean is_binary = work->kind == DBA_KIND_BINARY;

  show_heading (self, work);
  gtk_widget_set_visible (self->cut_notice, form->is_cut);
  gtk_picture_set_paintable (self->picture, GDK_PAINTABLE (form->picture));

  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (buffer),
                                  form->is_json ? dba_language_get_for_fence ("json", "") : NULL);
  gtk_text_buffer_set_text (buffer, form->text->str, form->text->len);
  gtk_text_view_set_monospace (self->text, form->is_json || is_binary);
  gtk_text_view_set_wrap_mode (self->text, is_binary ? GTK_WRAP_NONE : GTK_WRAP_WORD_CHAR);

  if (work->kind == DBA_KIND_NULL)
    show_absent (self, "NULL");
  else if (form->picture == NULL && form->text->len == 0)
    show_absent (self, _ ("Empty"));
  else
    gtk_stack_set_visible_child_name (self->stack, form->picture != NULL ? "picture" : "text");
}

static const DbaJobType preparing_job = { preparing_run, preparing_done, .free_data = work_free };

static void
show (DbaValuePage *self, DbaGrid *grid, guint column)
{
  const DbaCell *cells = dba_grid_get_cells (grid);
  Work next = { dba_grid_get_result (grid), dba_grid_get_row (grid), column };

  if (cells != NULL && next.result == self->shown.result && next.row == self->shown.row
      && next.column == self->shown.column)
    return;

  dba_job_abandon (&self->preparing);
  g_clear_object (&self->shown.result);
  if (cells != NULL)
    next.kind = column == WHOLE_ROW ? DBA_KIND_JSON : cells[column].kind;
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "value.copy", cells != NULL);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "value.save", next.kind != DBA_KIND_NULL);

  if (cells == NULL)
    {
      gtk_label_set_text (self->title, "");
      gtk_label_set_text (self->subtitle, "");
      gtk_widget_set_visible (self->cut_notice, FALSE);
      show_absent (self, _ ("No Value"));
      return;
    }

  self->shown = next;
  g_object_ref (next.result);
  dba_job_start (&self->preparing, &preparing_job, self, work_new (self));
}

void
dba_value_page_show (DbaValuePage *self, DbaGrid *grid)
{
  show (self, grid, dba_grid_get_column (grid));
}

void
dba_value_page_show_document (DbaValuePage *self, DbaGrid *grid)
{
  show (self, grid, WHOLE_ROW);
}

static void
copy_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const Work *shown = &DBA_VALUE_PAGE (widget)->shown;
  g_autoptr (GString) document = g_string_new (NULL);
  g_autoptr (DbaRowReader) reader = NULL;

  if (shown->result == NULL || shown->column != WHOLE_ROW)
    {
      gtk_widget_activate_action (widget, "result.copy-value", NULL);
      return;
    }

  reader = dba_row_reader_new (shown->result);
  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget),
                          read_cell (shown, reader, document).text);
  dba_ui_toast (widget, _ ("Document copied"));
}

static gboolean
saving_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Work *work = data;
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (work->result);
  g_autoptr (GString) buffer = g_string_new (NULL);
  DbaCell cell = read_cell (work, reader, buffer);

  return dba_file_replace_bytes (work->file, cell.text, cell.length, NULL, error);
}

static void
saving_done (gpointer widget, gpointer data)
{
  dba_ui_toast (widget, _ ("Value saved"));
}

static const DbaJobType saving_job = { saving_run, saving_done, .free_data = work_free };

static void
save_to_file (GtkWidget *widget, GFile *file)
{
  DbaValuePage *self = DBA_VALUE_PAGE (widget);
  Work *work = NULL;

  if (self->shown.result == NULL)
    return;

  work = work_new (self);
  work->file = g_object_ref (file);
  dba_job_start (&self->saving, &saving_job, self, work);
}

static void
save_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  dba_ui_choose_save_file (widget, _ ("Save Value"),
                           gtk_label_get_text (DBA_VALUE_PAGE (widget)->title), save_to_file);
}

static void
dba_value_page_dispose (GObject *object)
{
  DbaValuePage *self = DBA_VALUE_PAGE (object);

  dba_job_abandon (&self->preparing);
  dba_job_abandon (&self->saving);
  g_clear_object (&self->shown.result);

  G_OBJECT_CLASS (dba_value_page_parent_class)->dispose (object);
}

static void
dba_value_page_class_init (DbaValuePageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_value_page_dispose;
  gtk_widget_class_install_action (widget_class, "value.copy", NULL, copy_cb);
  gtk_widget_class_install_action (widget_class, "value.save", NULL, save_cb);
  g_type_ensure (GTK_SOURCE_TYPE_VIEW);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/grid/dba-value-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaValuePage, title);
  gtk_widget_class_bind_template_child (widget_class, DbaValuePage, subtitle);
  gtk_widget_class_bind_template_child (widget_class, DbaValuePage, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaValuePage, text);
  gtk_widget_class_bind_template_child (widget_class, DbaValuePage, picture);
  gtk_widget_class_bind_template_child (widget_class, DbaValuePage, absent);
  gtk_widget_class_bind_template_child (widget_class, DbaValuePage, cut_notice);
}

static void
dba_value_page_init (DbaValuePage *self)
{
  g_autoptr (GtkSourceBuffer) buffer = gtk_source_buffer_new (NULL);

  gtk_widget_init_template (GTK_WIDGET (self));

  gtk_source_buffer_set_highlight_matching_brackets (buffer, FALSE);
  gtk_text_buffer_set_enable_undo (GTK_TEXT_BUFFER (buffer), FALSE);
  dba_theme_bind_buffer (buffer);
  gtk_text_view_set_buffer (self->text, GTK_TEXT_BUFFER (buffer));
}
