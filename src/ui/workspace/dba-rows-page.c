#include "ui/workspace/dba-rows-page.h"

#include "ui/common/dba-ui.h"
#include "ui/grid/dba-result-view.h"
#include "ui/markdown/dba-code-view.h"

#include <glib/gi18n.h>

#define MAX_SQL_BYTES 6000

struct _DbaRowsPage
{
  AdwBin parent_instance;

  GtkStack *stack;
  GtkWidget *content;
  GtkLabel *source;
  GtkScrolledWindow *listing;
  DbaResultView *view;
};

G_DEFINE_FINAL_TYPE (DbaRowsPage, dba_rows_page, ADW_TYPE_BIN)

static void
load_all_cb (GtkWidget *view)
{
  dba_ui_toast (view,
                _ ("Ask for more rows in the conversation, or run the query in its database"));
}

static void
dba_rows_page_class_init (DbaRowsPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (DBA_TYPE_RESULT_VIEW);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/workspace/dba-rows-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaRowsPage, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaRowsPage, content);
  gtk_widget_class_bind_template_child (widget_class, DbaRowsPage, source);
  gtk_widget_class_bind_template_child (widget_class, DbaRowsPage, listing);
  gtk_widget_class_bind_template_child (widget_class, DbaRowsPage, view);
}

static void
dba_rows_page_init (DbaRowsPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (self->view, "load-all", G_CALLBACK (load_all_cb), NULL);
}

GtkWidget *
dba_rows_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state)
{
  return g_object_new (DBA_TYPE_ROWS_PAGE, NULL);
}

void
dba_rows_page_show_result (DbaRowsPage *self, DbaToolResult *result)
{
  g_autofree char *source = g_strdup_printf (_ ("From %s"), result->database);
  g_autofree char *sql =
      g_utf8_make_valid (result->sql ?: "", strnlen (result->sql ?: "", MAX_SQL_BYTES));

  gtk_label_set_text (self->source, source);
  gtk_scrolled_window_set_child (self->listing, dba_code_label_new (g_strstrip (sql), "sql"));
  dba_result_view_set_result (self->view, result->rows, NULL, NULL);
  gtk_stack_set_visible_child (self->stack, self->content);
}

void
dba_rows_page_select_cell (DbaRowsPage *self, guint row, guint column)
{
  dba_result_view_select_cell (self->view, row, column);
}
