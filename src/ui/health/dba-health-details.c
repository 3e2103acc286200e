/* What a finding opens to: its statements, its trade-off, and the ways on. */

#include "ui/health/dba-health-rows.h"

#include "base/dba-excerpt.h"
#include "base/dba-json.h"
#include "base/dba-markdown.h"
#include "db/dba-doctor.h"
#include "db/dba-engine.h"
#include "guard/dba-guard-index.h"
#include "guard/dba-scope-edit.h"
#include "sql/dba-mentions.h"
#include "sql/dba-parameters.h"
#include "ui/common/dba-tab-state.h"
#include "ui/editor/dba-parameter-bar.h"
#include "ui/markdown/dba-code-view.h"
#include "ui/markdown/dba-wrapping-label.h"

#include <glib/gi18n.h>

#define MAX_SHOWN_CHARS 2000

/* A server's list of statements has marks in place of their values, and a plan needs the values. */
typedef struct
{
  char *index_sql; /* or NULL */
  const DbaDialect *dialect;
  DbaParameters *parameters; /* NULL without a statement */
  GStrv names;
  DbaParameterBar *bar;
} Trial;

void
dba_health_add_listing (GtkWidget *box, const char *title, const char *sql)
{
  g_autofree char *shown = dba_excerpt (sql, MAX_SHOWN_CHARS);
  GtkWidget *listing = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);
  GtkWidget *header = dba_code_header_new (sql, "sql");

  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (header)), title);
  gtk_widget_add_css_class (listing, "listing");
  gtk_box_append (GTK_BOX (listing), header);
  gtk_box_append (GTK_BOX (listing), dba_code_label_new (shown, "sql"));
  gtk_box_append (GTK_BOX (box), listing);
}

static void
trial_free (gpointer data)
{
  Trial *self = data;

  g_clear_pointer (&self->parameters, dba_parameters_free);
  g_strfreev (self->names);
  g_free (self->index_sql);
  g_free (self);
}

static void
trial_activate_cb (GSimpleAction *action, GVariant *parameter, Trial *self)
{
  g_autoptr (GHashTable) values =
      dba_parameter_bar_collect (self->bar, (const char *const *) self->names);
  g_autoptr (JsonObject) state = NULL;
  g_autofree char *sql = NULL;

  if (values == NULL)
    return;
  if (self->parameters != NULL)
    sql = dba_sql_fill_values (self->dialect, self->parameters, values);

  if (self->index_sql != NULL)
    state = dba_index_tab_state_new (sql, self->index_sql, NULL);
  else
    state = dba_tab_state_new_plan (sql);
  dba_tab_state_open (state, GTK_WIDGET (self->bar));
}

static DbaParameters *
read_parameters (const char *query, const DbaDialect *dialect, DbaConnection *connection)
{
  const DbaDoctor *doctor = dba_connection_get_engine (connection)->doctor;
  g_autoptr (DbaCatalog) catalog = dba_connection_dup_catalog (connection);
  guint n_tables = catalog != NULL ? catalog->tables->len : 0;
  g_autofree const char **tables = g_new0 (const char *, n_tables + 1);
  g_autofree char *sql = NULL;

  for (guint i = 0; i < n_tables; i++)
    tables[i] = ((DbaTable *) catalog->tables->pdata[i])->name;

  sql = doctor != NULL && doctor->mend_statement != NULL ? doctor->mend_statement (query, tables)
                                                         : g_strdup (query);
  return dba_parameters_new (dialect, sql);
}

/* The action has the name that Enter in a field of the bar activates. */
void
dba_health_add_trial (GtkWidget *box, const char *query, const char *index_sql, DbaGuard *guard)
{
  DbaConnection *connection = dba_guard_get_connection (guard);
  const DbaDialect *dialect = dba_connection_get_engine (connection)->dialect;
  g_autoptr (GSimpleActionGroup) group = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) action = g_simple_action_new ("run", NULL);
  g_autoptr (GStrvBuilder) names = g_strv_builder_new ();
  Trial *self = g_new0 (Trial, 1);

  if (query != NULL)
    self->parameters = read_parameters (query, dialect, connection);
  for (guint i = 0; self->parameters != NULL && i < self->parameters->names->len; i++)
    g_strv_builder_add (names, self->parameters->names->pdata[i]);

  self->index_sql = g_strdup (index_sql);
  self->dialect = dialect;
  self->names = g_strv_builder_end (names);
  self->bar = g_object_new (DBA_TYPE_PARAMETER_BAR, NULL);
  dba_parameter_bar_set_names (self->bar, (const char *const *) self->names);
  if (self->names[0] != NULL)
    {
      GtkWidget *hint = dba_wrapping_label_new (
          _ ("The server does not keep the values. To try it, enter typical ones."), FALSE);

      gtk_widget_add_css_class (hint, "dim-label");
      gtk_box_append (GTK_BOX (box), hint);
    }
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->bar));

  g_object_set_data_full (G_OBJECT (action), "trial", self, trial_free);
  g_signal_connect (action, "activate", G_CALLBACK (trial_activate_cb), self);
  g_action_map_add_action (G_ACTION_MAP (group), G_ACTION (action));
  gtk_widget_insert_action_group (box, "query", G_ACTION_GROUP (group));
}

/* The question may name a table that is out of scope, so under a scope the person reads it first.
 */
static void
ask_clicked_cb (GtkWidget *button, DbaGuard *guard)
{
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);

  gtk_widget_activate_action (button, dba_scope_is_set (policy) ? "win.draft" : "win.ask", "s",
                              g_object_get_data (G_OBJECT (button), "question"));
}

/* This report is the person's; what goes to the model holds no literals. */
static GtkWidget *
new_ask_button (const DbaHealthFinding *finding, DbaGuard *guard, const DbaDialect *dialect)
{
  GtkWidget *button = gtk_button_new_with_label (_ ("Ask the Agent"));
  g_autofree char *query = dba_sql_redact_literals (dialect, finding->query ?: "");
  GString *question = g_string_new (NULL);

  g_string_printf (question,
                   _ ("The health report says: %s. How does this affect performance, and what "
                      "should I do?"),
                   finding->title);
  if (*query != '\0')
    dba_markdown_append_block (g_string_append (question, "\n\n"), "sql", query);

  g_object_set_data_full (G_OBJECT (button), "question",
                          g_strchomp (g_string_free (question, FALSE)), g_free);
  g_signal_connect_object (button, "clicked", G_CALLBACK (ask_clicked_cb), guard, 0);
  return button;
}

void
dba_health_fill_details (GtkWidget *box, const DbaHealthFinding *finding, DbaGuard *guard)
{
  const DbaEngine *engine = dba_connection_get_engine (dba_guard_get_connection (guard));
  const DbaDialect *dialect = engine->dialect;
  GtkWidget *buttons = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 6);

  if (finding->query != NULL)
    dba_health_add_listing (box, _ ("Statement"), finding->query);
  if (finding->sql != NULL)
    dba_health_add_listing (box, _ ("Suggested Fix"), finding->sql);
  gtk_box_append (GTK_BOX (box), dba_wrapping_label_new (finding->trade_off, FALSE));

  if (finding->creates_index
          ? engine->indexer != NULL
          : finding->is_slow && finding->query != NULL && engine->planner != NULL)
    {
      dba_health_add_trial (box, finding->query, finding->creates_index ? finding->sql : NULL,
                            guard);
      gtk_box_append (GTK_BOX (buttons),
                      g_object_new (GTK_TYPE_BUTTON, "label",
                                    finding->creates_index ? _ ("Try the Index") : _ ("Show Plan"),
                                    "action-name", "query.run", NULL));
    }

  gtk_box_append (GTK_BOX (buttons), new_ask_button (finding, guard, dialect));
  gtk_box_append (GTK_BOX (box), buttons);
}
