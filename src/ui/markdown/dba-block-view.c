#include "ui/markdown/dba-block-view.h"

#include "ui/common/dba-ui.h"
#include "ui/markdown/dba-code-view.h"
#include "ui/markdown/dba-table-view.h"
#include "ui/markdown/dba-wrapping-label.h"

#include <glib/gi18n.h>

#define INDENT 30
#define MAX_INDENTS 5

static void
open_link_cb (GtkWidget *window, gpointer url)
{
  gtk_show_uri (GTK_WINDOW (window), url, GDK_CURRENT_TIME);
}

static gboolean
activate_mark (GtkWidget *label, const char *detailed)
{
  g_autoptr (GVariant) target = NULL;
  g_autofree char *action = NULL;

  if (g_action_parse_detailed_name (detailed, &action, &target, NULL))
    gtk_widget_activate_action_variant (label, action, target);

  return GDK_EVENT_STOP;
}

/* An address can carry rows out of the machine, and a link's words need not say where it goes. */
static gboolean
activate_link_cb (GtkWidget *label, const char *url)
{
  g_autofree char *body =
      g_strdup_printf (_ ("Whatever this address contains goes to that site.\n\n%s"), url);

  if (g_str_has_prefix (url, DBA_ACTION_SCHEME))
    return activate_mark (label, url + strlen (DBA_ACTION_SCHEME));

  dba_ui_confirm (GTK_WIDGET (gtk_widget_get_root (label)), _ ("Open Link?"), body, _ ("_Open"),
                  open_link_cb, g_strdup (url), g_free);

  return GDK_EVENT_STOP;
}

GtkWidget *
dba_prose_label_new (const char *markup)
{
  GtkWidget *label = dba_wrapping_label_new (markup, TRUE);

  gtk_label_set_yalign (GTK_LABEL (label), 0);
  g_signal_connect (label, "activate-link", G_CALLBACK (activate_link_cb), NULL);

  return label;
}

static GtkWidget *
new_code (DbaBlock *block)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  gtk_widget_add_css_class (box, "listing");
  if (block->code != NULL)
    gtk_box_append (GTK_BOX (box), dba_code_header_new (block->code, block->language));
  gtk_box_append (GTK_BOX (box), dba_code_label_new (block->text, block->language));

  return box;
}

static GtkWidget *
new_content (DbaBlock *block)
{
  GtkWidget *label = NULL;

  if (block->kind == DBA_BLOCK_CODE)
    return new_code (block);
  if (block->kind == DBA_BLOCK_TABLE)
    return dba_table_view_new (block);
  if (block->kind == DBA_BLOCK_RULE)
    return gtk_separator_new (GTK_ORIENTATION_HORIZONTAL);

  label = dba_prose_label_new (block->text);
  if (block->kind == DBA_BLOCK_HEADING)
    gtk_widget_add_css_class (label, block->level <= 2 ? "major" : "minor");
  else
    gtk_widget_add_css_class (label, "prose");

  return label;
}

GtkWidget *
dba_block_view_new (DbaBlock *block)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *content = new_content (block);
  int indent = MIN (block->indent, MAX_INDENTS) * INDENT;

  /* Side by side in a box, the text would be laid out a dozen times, in search of its width. */
  gtk_widget_set_layout_manager (box, gtk_bin_layout_new ());
  gtk_widget_add_css_class (box, "markdown");
  if (block->quoted)
    gtk_widget_add_css_class (box, "quoted");
  if (block->indent > 0)
    gtk_widget_add_css_class (box, "listed");
  if (block->continues)
    gtk_widget_add_css_class (box, "continues");
  if (block->continued)
    gtk_widget_add_css_class (box, "continued");

  if (block->marker != NULL)
    {
      GtkWidget *marker =
          g_object_new (GTK_TYPE_LABEL, "label", block->marker, "width-request", indent, "xalign",
                        1.0, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_START, NULL);

      gtk_widget_add_css_class (marker, "prose");
      gtk_widget_add_css_class (marker, "marker");
      gtk_box_append (GTK_BOX (box), marker);
      gtk_widget_measure (marker, GTK_ORIENTATION_HORIZONTAL, -1, &indent, NULL, NULL, NULL);
    }

  gtk_widget_set_margin_start (content, indent);
  gtk_box_append (GTK_BOX (box), content);

  return box;
}

int
dba_block_guess_height (const DbaBlock *block)
{
  int n_lines = 1;

  if (block->kind == DBA_BLOCK_TABLE)
    return 32 * (block->cells->len / block->columns->len);
  if (block->kind == DBA_BLOCK_RULE)
    return 24;

  for (const char *at = block->text, *line = at; *at != '\0'; at++)
    if (*at == '<' && block->kind != DBA_BLOCK_CODE)
      {
        line += strcspn (at, ">");
        at += strcspn (at, ">");
      }
    else if (*at == '\n' || at - line > 80)
      {
        line = at;
        n_lines++;
      }

  return 22 * n_lines + (block->code != NULL ? 56 : 10);
}
