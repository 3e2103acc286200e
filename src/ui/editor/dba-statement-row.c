#include "ui/editor/dba-statement-row.h"

#include "app/dba-text.h"

struct _DbaStatementRow
{
  GtkBox parent_instance;

  GtkLabel *sql;
  GtkLabel *caption;
};

G_DEFINE_FINAL_TYPE (DbaStatementRow, dba_statement_row, GTK_TYPE_BOX)

static GtkLabel *
add_line (DbaStatementRow *self)
{
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END,
                                   "single-line-mode", TRUE, NULL);

  gtk_box_append (GTK_BOX (self), label);
  return GTK_LABEL (label);
}

static void
dba_statement_row_class_init (DbaStatementRowClass *klass)
{
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "statementrow");
}

static void
dba_statement_row_init (DbaStatementRow *self)
{
  self->sql = add_line (self);
  self->caption = add_line (self);
  gtk_widget_add_css_class (GTK_WIDGET (self->sql), "monospace");
}

GtkWidget *
dba_statement_row_new (void)
{
  return g_object_new (DBA_TYPE_STATEMENT_ROW, "orientation", GTK_ORIENTATION_VERTICAL, "spacing",
                       2, NULL);
}

void
dba_statement_row_set (DbaStatementRow *self, const char *sql, const char *caption, gboolean failed)
{
  g_autofree char *line = dba_text_shorten (sql, 200);
  g_autofree char *valid = g_utf8_make_valid (caption, -1);
  const char *classes[] = { "caption", failed ? "error" : "dim-label", NULL };

  gtk_label_set_text (self->sql, line);
  gtk_label_set_text (self->caption, valid);
  gtk_widget_set_css_classes (GTK_WIDGET (self->caption), classes);
}
