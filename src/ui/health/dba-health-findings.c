/* The findings, by severity. Of many of one kind only the first few get rows, until asked. */

#include "ui/health/dba-health-rows.h"

#include "base/dba-json.h"
#include "db/dba-engine.h"
#include "sql/dba-mentions.h"
#include "sql/dba-parameters.h"
#include "ui/markdown/dba-code-view.h"
#include "ui/markdown/dba-wrapping-label.h"
#include "ui/workspace/dba-tab.h"

#include <glib/gi18n.h>

#define FIRST_ROWS 4
#define MORE_ROWS 20
#define MAX_SHOWN_CHARS 2000

/* The findings of one kind that have no rows yet. */
typedef struct
{
  const DbaHealthFinding *const *next;
  guint n_left;
  DbaGuard *guard;
} Rest;

static void
add_listing (GtkWidget *box, const char *title, const char *sql)
{
  glong n_chars = g_utf8_strlen (sql, -1);
  g_autofree char *start = g_utf8_substring (sql, 0, MIN (n_chars, MAX_SHOWN_CHARS));
  g_autofree char *shown = g_strconcat (start, n_chars > MAX_SHOWN_CHARS ? "…" : "", NULL);
  GtkWidget *listing = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *header = dba_code_header_new (sql, "sql");

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (header)), title);
  gtk_widget_add_css_class (listing, "listing");
  gtk_box_append (GTK_BOX (listing), header);
  gtk_box_append (GTK_BOX (listing), dba_code_label_new (shown, "sql"));
  gtk_box_append (GTK_BOX (box), listing);
}

static void
add_button (GtkWidget *buttons, const char *label, const char *action, const char *target)
{
  GtkWidget *button = gtk_button_new_with_label (label);

  gtk_actionable_set_action_target (GTK_ACTIONABLE (button), "s", target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);
  gtk_box_append (GTK_BOX (buttons), button);
}

static void
add_tab_button (GtkWidget *buttons, const char *label, const char *kind, const char *title,
                const char *sql, const char *index)
{
  g_autoptr (JsonObject) state = dba_tab_state_new (kind, title);
  g_autofree char *text = NULL;

  dba_json_set_string (state, "key", index ?: sql);
  dba_json_set_string (state, "sql", sql);
  dba_json_set_string (state, "index", index);
  text = dba_json_object_to_string (state);
  add_button (buttons, label, "win.open-tab", text);
}

/* A server's list of statements has marks in place of their values, and a plan needs the values. */
static gboolean
can_explain (const DbaDialect *dialect, const char *sql)
{
  g_autoptr (DbaParameters) parameters = sql != NULL ? dba_parameters_new (dialect, sql) : NULL;

  return parameters != NULL && parameters->names->len == 0 && strstr (sql, "...") == NULL;
}

/* This report is the person's, so the question holds no literals; and as it may name a table that
 * is out of scope, under a scope they read it first. */
static void
add_ask_button (GtkWidget *buttons, const DbaHealthFinding *finding, DbaGuard *guard,
                const DbaDialect *dialect)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  g_autoptr (GString) question = g_string_new (NULL);
  g_autofree char *query = dba_sql_redact_literals (dialect, finding->query ?: "");

  g_string_printf (question,
                   _ ("The health report says: %s. How should I fix this, and at what "
                      "cost to performance?"),
                   finding->title);
  if (*query != '\0')
    g_string_append_printf (question, "\n\n```sql\n%s\n```", query);

  add_button (buttons, _ ("Ask the Agent"),
              policy->scope != NULL && policy->scope[0] != NULL ? "win.draft" : "win.ask",
              question->str);
}

static void
build_details (GtkWidget *box, gconstpointer data)
{
  const DbaHealthFinding *finding = data;
  DbaGuard *guard =
      g_object_get_data (G_OBJECT (gtk_widget_get_ancestor (box, ADW_TYPE_EXPANDER_ROW)), "guard");
  const DbaDialect *dialect = dba_connection_get_engine (dba_guard_get_connection (guard))->dialect;
  const char *plannable = can_explain (dialect, finding->query) ? finding->query : NULL;
  GtkWidget *buttons = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  if (finding->query != NULL)
    add_listing (box, _ ("Statement"), finding->query);
  if (finding->sql != NULL)
    add_listing (box, _ ("Suggested Fix"), finding->sql);
  gtk_box_append (GTK_BOX (box), dba_wrapping_label_new (finding->trade_off, FALSE));

  if (finding->creates_index)
    add_tab_button (buttons, _ ("Try the Index"), "index", _ ("Index"), plannable, finding->sql);
  else if (plannable != NULL && finding->is_slow)
    add_tab_button (buttons, _ ("Show Plan"), "plan", _ ("Plan"), plannable, NULL);
  add_ask_button (buttons, finding, guard, dialect);
  gtk_box_append (GTK_BOX (box), buttons);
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
