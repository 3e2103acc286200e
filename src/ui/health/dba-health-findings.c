/* The findings, by severity. Of many of one kind only the first few get rows, until asked. */

#include "ui/health/dba-health-rows.h"

#include <glib/gi18n.h>

#define FIRST_ROWS 4
#define MORE_ROWS 20

/* The findings of one kind that have no rows yet. */
typedef struct
{
  const DbaHealthFinding *const *next;
  guint n_left;
  DbaGuard *guard;
} Rest;

static void
build_details (GtkWidget *box, gconstpointer finding)
{
  GtkWidget *row = gtk_widget_get_ancestor (box, ADW_TYPE_EXPANDER_ROW);

  dba_health_fill_details (box, finding, g_object_get_data (G_OBJECT (row), "guard"));
}

/* Returns: the first of the rows. */
static GtkWidget *
insert_rows (GtkListBox *list, int position, Rest *rest, guint n_wanted)
{
  /* A row that stands for one more finding would save nothing. */
  guint n = rest->n_left <= n_wanted + 1 ? rest->n_left : n_wanted;
  GtkWidget *first = NULL;

  for (guint i = 0; i < n; i++, rest->n_left--)
    {
      const DbaHealthFinding *finding = *rest->next++;
      GtkWidget *icon =
          g_object_new (GTK_TYPE_IMAGE, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
      GtkWidget *row =
          dba_health_row_new (icon, finding->title, finding->evidence, build_details, finding);

      dba_health_mark (GTK_IMAGE (icon), finding->severity);
      g_object_set_data (G_OBJECT (row), "guard", rest->guard);
      gtk_list_box_insert (list, row, position < 0 ? -1 : position + (int) i);
      first = first ?: row;
    }

  return first;
}

static void
update_rest_row (GtkWidget *row, const Rest *rest)
{
  g_autofree char *title = g_strdup_printf (
      ngettext ("%'u More Like This", "%'u More Like These", rest->n_left), rest->n_left);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), title);
}

static void
rest_activated_cb (GtkWidget *row, Rest *rest)
{
  GtkListBox *list = GTK_LIST_BOX (gtk_widget_get_parent (row));

  gtk_widget_child_focus (
      insert_rows (list, gtk_list_box_row_get_index (GTK_LIST_BOX_ROW (row)), rest, MORE_ROWS),
      GTK_DIR_TAB_FORWARD);
  update_rest_row (row, rest);
  gtk_widget_set_visible (row, rest->n_left > 0);
}

static void
add_rest_row (GtkListBox *list, const Rest *rest)
{
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "activatable", TRUE, NULL);
  Rest *kept = g_memdup2 (rest, sizeof *rest);

  adw_action_row_add_prefix (ADW_ACTION_ROW (row),
                             gtk_image_new_from_icon_name ("view-more-horizontal-symbolic"));
  update_rest_row (row, rest);
  g_object_set_data_full (G_OBJECT (row), "rest", kept, g_free);
  g_signal_connect (row, "activated", G_CALLBACK (rest_activated_cb), kept);
  gtk_list_box_append (list, row);
}

GtkWidget *
dba_health_findings_new (const DbaHealthReport *report, DbaGuard *guard)
{
  static const char *const headings[] = { N_ ("Suggestions"), N_ ("Warnings"), N_ ("Critical") };
  const DbaHealthFinding *const *findings = (gconstpointer) report->findings->pdata;
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkListBox *list = NULL;

  for (guint start = 0, end = 0; start < report->findings->len; start = end)
    {
      const DbaHealthFinding *first = findings[start];
      Rest rest = { findings + start, 0, guard };
      GtkWidget *row = NULL;

      while (end < report->findings->len && findings[end]->severity == first->severity
             && g_str_equal (findings[end]->kind, first->kind))
        end++;

      if (start == 0 || findings[start - 1]->severity != first->severity)
        list = dba_health_add_list (box, _ (headings[first->severity - DBA_SEVERITY_NOTICE]));

      rest.n_left = end - start;
      row = insert_rows (list, -1, &rest, FIRST_ROWS);
      if (start == 0)
        adw_expander_row_set_expanded (ADW_EXPANDER_ROW (row), TRUE);
      if (rest.n_left > 0)
        add_rest_row (list, &rest);
    }

  return box;
}
