#include "ui/safety/dba-audit-row.h"

#include "base/dba-excerpt.h"
#include "ui/common/dba-wording.h"
#include "ui/markdown/dba-code-view.h"

#include <glib/gi18n.h>
#include <string.h>

/* The Copy button gives the rest of a longer statement. */
#define SHOWN_CHARACTERS 1500

static const char *const event_styles[] = {
  [DBA_AUDIT_REFUSED] = "error",    [DBA_AUDIT_APPROVED] = "accent",
  [DBA_AUDIT_UNMASKED] = "warning", [DBA_AUDIT_COMMITTED] = "success",
  [DBA_AUDIT_FAILED] = "error",     [DBA_AUDIT_VALIDATED] = NULL,
};

static GtkWidget *
add_label (GtkWidget *box, const char *text, const char *style)
{
  g_autofree char *shown = dba_excerpt (text, SHOWN_CHARACTERS);
  GtkWidget *label = g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", 0.0, NULL);

  gtk_widget_add_css_class (label, style);
  gtk_box_append (GTK_BOX (box), label);
  return label;
}

static char *
describe_context (const DbaAuditEntry *entry)
{
  g_autofree char *rows = entry->n_rows >= 0 ? dba_wording_row_count (entry->n_rows) : NULL;

  return g_strjoin (" · ", entry->database, entry->by_person ? _ ("You") : _ ("Agent"), rows, NULL);
}

static GtkWidget *
new_heading (const DbaAuditEntry *entry)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);
  GtkWidget *title = add_label (box, dba_audit_event_get_title (entry->event), "heading");
  g_autofree char *context = describe_context (entry);

  if (event_styles[entry->event] != NULL)
    gtk_widget_add_css_class (title, event_styles[entry->event]);
  g_object_set (add_label (box, context, "dim-label"), "hexpand", TRUE, "ellipsize",
                PANGO_ELLIPSIZE_END, NULL);
  gtk_widget_add_css_class (add_label (box, entry->time, "dim-label"), "numeric");
  gtk_box_append (GTK_BOX (box), dba_copy_button_new (_ ("Copy Statement"), entry->sql));

  return box;
}

GtkWidget *
dba_audit_row_new (const DbaAuditEntry *entry)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_VERTICAL, 3);
  g_autofree char *sql = dba_excerpt (entry->sql, SHOWN_CHARACTERS);

  gtk_widget_add_css_class (row, "audit-entry");
  gtk_box_append (GTK_BOX (row), new_heading (entry));
  gtk_box_append (GTK_BOX (row), dba_code_label_new (sql, "sql"));
  if (entry->detail != NULL)
    g_object_set (add_label (row, entry->detail, "dim-label"), "wrap", TRUE, "wrap-mode",
                  PANGO_WRAP_WORD_CHAR, "selectable", TRUE, NULL);

  return row;
}

int
dba_audit_row_guess_height (const DbaAuditEntry *entry)
{
  return 70 + (int) strnlen (entry->sql, SHOWN_CHARACTERS) / 4 + (entry->detail != NULL ? 20 : 0);
}
