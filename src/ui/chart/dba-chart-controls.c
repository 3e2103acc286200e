#include "ui/chart/dba-chart-controls.h"

#include "base/dba-json.h"
#include "ui/common/dba-menus.h"
#include "ui/common/dba-ui.h"

#include <glib/gi18n.h>

typedef struct
{
  const char *value, *label;
} Choice;

static const Choice kinds[] = {
  { "bar", N_ ("Bar") },
  { "line", N_ ("Line") },
  { "area", N_ ("Area") },
  { "scatter", N_ ("Scatter") },
  { "pie", N_ ("Pie") },
  { "histogram", N_ ("Histogram") },
  { NULL },
};
static const Choice aggregates[] = { { "sum", N_ ("Sum") }, { "mean", N_ ("Mean") }, { NULL } };
static const Choice periods[] = {
  { "none", N_ ("Exact Times") },
  { "hour", N_ ("By Hour") },
  { "day", N_ ("By Day") },
  { "week", N_ ("By Week") },
  { "month", N_ ("By Month") },
  { "year", N_ ("By Year") },
  { NULL },
};

/* Each of these wishes is also a stateful action, whose state is its value. */
static const char *const word_wishes[] = { "kind", "x", "series", "aggregate", "period" };

struct _DbaChartControls
{
  GtkBox parent_instance;

  GtkMenuButton *kind_button, *x_button, *y_button, *series_button;
  GSimpleActionGroup *actions;

  GStrv columns;
  JsonObject *wishes;
  JsonObject *shown;
  gboolean has_times;
};

static guint changed_signal;

G_DEFINE_FINAL_TYPE (DbaChartControls, dba_chart_controls, GTK_TYPE_BOX)

static JsonObject *
copy_wishes (JsonObject *wishes)
{
  g_autofree char *json = wishes != NULL ? dba_json_object_to_string (wishes) : NULL;

  return dba_json_parse_object (json ?: "{}", -1, NULL);
}

static gboolean
is_shown (DbaChartControls *self, const char *wish, const char *value)
{
  return g_strcmp0 (dba_json_get_string (self->shown, wish), value) == 0;
}

static GStrv
dup_ys (DbaChartControls *self)
{
  return dba_json_dup_strv (self->shown, "y") ?: g_new0 (char *, 1);
}

static void
forget (DbaChartControls *self, const char *const *wishes)
{
  for (; *wishes != NULL; wishes++)
    json_object_remove_member (self->wishes, *wishes);
}

/* Once the person chooses one thing, what is on the screen stays put round it. The title, which
 * may no longer be true, goes. */
static void
keep_shown (DbaChartControls *self)
{
  gboolean had_period = json_object_has_member (self->wishes, "period");
  gboolean had_stacked = json_object_has_member (self->wishes, "stacked");

  json_object_unref (self->wishes);
  self->wishes = copy_wishes (self->shown);
  forget (self, (const char *[]){ "title", had_period ? "" : "period", had_stacked ? "" : "stacked",
                                  NULL });
}

static gboolean
needs_own_columns (const char *kind)
{
  return g_strv_contains ((const char *[]){ "scatter", "histogram", "pie", NULL }, kind ?: "");
}

static void
word_changed_cb (GSimpleAction *action, GVariant *state, gpointer data)
{
  DbaChartControls *self = data;
  const char *wish = g_action_get_name (G_ACTION (action));
  const char *value = g_variant_get_string (state, NULL);
  g_auto (GStrv) ys = dup_ys (self);

  if (!g_str_equal (wish, "kind"))
    keep_shown (self);
  else if (g_str_equal (value, "scatter") || g_str_equal (value, "histogram")
           || needs_own_columns (dba_json_get_string (self->shown, "kind")))
    forget (self, (const char *[]){ "x", "y", "series", "title", NULL });

  if (g_str_equal (wish, "x") && g_strv_contains ((const char **) ys, value))
    forget (self, (const char *[]){ "y", NULL });
  if (g_str_equal (wish, "series") && g_strv_length (ys) > 1)
    dba_json_set_strv (self->wishes, "y", (const char *[]){ ys[0], NULL });

  dba_json_set_string (self->wishes, wish, value);
  g_signal_emit (self, changed_signal, 0);
}

static void
stacked_changed_cb (GSimpleAction *action, GVariant *state, gpointer data)
{
  DbaChartControls *self = data;

  json_object_set_boolean_member (self->wishes, "stacked", g_variant_get_boolean (state));
  g_signal_emit (self, changed_signal, 0);
}

/* The actions "y-0", "y-1" and so on switch a column's values on and off. */
static void
y_changed_cb (GSimpleAction *action, GVariant *state, DbaChartControls *self)
{
  guint index = g_ascii_strtoull (g_action_get_name (G_ACTION (action)) + strlen ("y-"), NULL, 10);
  gboolean several = is_shown (self, "series", "") && !is_shown (self, "kind", "pie");
  g_auto (GStrv) old = dup_ys (self);
  JsonArray *ys = NULL;

  keep_shown (self);
  ys = dba_json_add_array (self->wishes, "y");
  for (guint i = 0; several && old[i] != NULL; i++)
    if (!g_str_equal (old[i], self->columns[index]))
      json_array_add_string_element (ys, old[i]);
  if (g_variant_get_boolean (state))
    json_array_add_string_element (ys, self->columns[index]);

  g_signal_emit (self, changed_signal, 0);
}

/* @value is NULL for a check box. */
static void
add_item (GMenu *menu, const char *label, const char *action, const char *value)
{
  g_autofree char *plain = dba_menu_label_from_text (label);
  g_autofree char *name = g_strconcat ("wish.", action, NULL);

  dba_menu_add_item (menu, plain, name, value != NULL ? g_variant_new_string (value) : NULL);
}

static void
add_choices (GMenu *menu, const char *action, const Choice *choices)
{
  GMenu *section = dba_menu_add_section (menu, NULL);

  for (; choices->value != NULL; choices++)
    add_item (section, gettext (choices->label), action, choices->value);
}

static void
add_columns (DbaChartControls *self, GMenu *menu, const char *action)
{
  GMenu *section = dba_menu_add_section (menu, NULL);

  for (guint i = 0; self->columns[i] != NULL; i++)
    add_item (section, self->columns[i], action, self->columns[i]);
}

static void
add_y_columns (DbaChartControls *self, GMenu *menu)
{
  GMenu *section = dba_menu_add_section (menu, NULL);

  for (guint i = 0; self->columns[i] != NULL; i++)
    {
      g_autofree char *name = g_strdup_printf ("y-%u", i);

      add_item (section, self->columns[i], name, NULL);
    }
}

/* A menu is made as it opens: a result can have hundreds of columns, and few charts are changed. */
static void
create_menu_cb (GtkMenuButton *button, gpointer data)
{
  DbaChartControls *self = data;
  g_autoptr (GMenu) menu = g_menu_new ();

  if (button == self->kind_button)
    add_choices (menu, "kind", kinds);
  else if (button == self->x_button)
    {
      add_columns (self, menu, "x");
      if (self->has_times)
        add_choices (menu, "period", periods);
    }
  else if (button == self->y_button)
    {
      add_y_columns (self, menu);
      add_choices (menu, "aggregate", aggregates);
    }
  else
    {
      add_item (menu, _ ("No Series"), "series", "");
      add_columns (self, menu, "series");
      add_item (dba_menu_add_section (menu, NULL), _ ("Stacked"), "stacked", NULL);
    }

  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static GtkMenuButton *
add_button (DbaChartControls *self, const char *name)
{
  GtkWidget *label =
      g_object_new (GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars", 22, NULL);
  GtkWidget *button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", label, "always-show-arrow", TRUE,
                                    "has-frame", FALSE, NULL);

  dba_ui_set_label (button, name);
  gtk_menu_button_set_create_popup_func (GTK_MENU_BUTTON (button), create_menu_cb, self, NULL);
  gtk_box_append (GTK_BOX (self), button);

  return GTK_MENU_BUTTON (button);
}

static void
set_button (GtkMenuButton *button, const char *prefix, const char *text, const char *fallback)
{
  g_autofree char *markup = g_markup_printf_escaped (
      "<span alpha='55%%' weight='normal'>%s</span>%s", prefix, text && *text ? text : fallback);

  gtk_label_set_markup (GTK_LABEL (gtk_menu_button_get_child (button)), markup);
}

static void
set_state (DbaChartControls *self, const char *name, GVariant *state)
{
  g_simple_action_set_state (
      G_SIMPLE_ACTION (g_action_map_lookup_action (G_ACTION_MAP (self->actions), name)), state);
}

static void
show_ys (DbaChartControls *self)
{
  g_auto (GStrv) ys = dup_ys (self);
  g_autofree char *names = g_strjoinv (", ", ys);

  set_button (self->y_button, "Y ", names, _ ("Rows"));
  for (guint i = 0; self->columns[i] != NULL; i++)
    {
      g_autofree char *name = g_strdup_printf ("y-%u", i);

      if (!g_action_group_has_action (G_ACTION_GROUP (self->actions), name))
        {
          g_autoptr (GSimpleAction) action =
              g_simple_action_new_stateful (name, NULL, g_variant_new_boolean (FALSE));

          g_signal_connect (action, "change-state", G_CALLBACK (y_changed_cb), self);
          g_action_map_add_action (G_ACTION_MAP (self->actions), G_ACTION (action));
        }
      set_state (self, name,
                 g_variant_new_boolean (g_strv_contains ((const char **) ys, self->columns[i])));
    }
}

void
dba_chart_controls_show (DbaChartControls *self, DbaChart *chart)
{
  const Choice *kind = kinds;

  g_clear_pointer (&self->shown, json_object_unref);
  self->shown = chart != NULL ? dba_chart_dup_wishes (chart) : copy_wishes (self->wishes);
  self->has_times =
      chart != NULL && chart->x_axis == DBA_AXIS_TIME && chart->kind != DBA_CHART_SCATTER;

  for (gsize i = 0; i < G_N_ELEMENTS (word_wishes); i++)
    set_state (self, word_wishes[i],
               g_variant_new_string (dba_json_get_string (self->shown, word_wishes[i]) ?: ""));
  set_state (self, "stacked",
             g_variant_new_boolean (dba_json_get_boolean (self->shown, "stacked", FALSE)));

  while (kind->value != NULL && !is_shown (self, "kind", kind->value))
    kind++;
  set_button (self->kind_button, "", kind->value != NULL ? gettext (kind->label) : NULL,
              _ ("Kind"));
  set_button (self->x_button, "X ", dba_json_get_string (self->shown, "x"), "…");
  set_button (self->series_button, "", dba_json_get_string (self->shown, "series"), _ ("Series"));
  show_ys (self);
  gtk_widget_set_visible (GTK_WIDGET (self->y_button), !is_shown (self, "kind", "histogram"));
  gtk_widget_set_visible (GTK_WIDGET (self->series_button), !is_shown (self, "kind", "pie"));
}

static void
dba_chart_controls_finalize (GObject *object)
{
  DbaChartControls *self = DBA_CHART_CONTROLS (object);

  g_object_unref (self->actions);
  g_strfreev (self->columns);
  g_clear_pointer (&self->wishes, json_object_unref);
  g_clear_pointer (&self->shown, json_object_unref);

  G_OBJECT_CLASS (dba_chart_controls_parent_class)->finalize (object);
}

static void
dba_chart_controls_class_init (DbaChartControlsClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_chart_controls_finalize;

  changed_signal = g_signal_new ("changed", G_TYPE_FROM_CLASS (klass), G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
dba_chart_controls_init (DbaChartControls *self)
{
  GActionEntry entries[G_N_ELEMENTS (word_wishes) + 1] = {
    { "stacked", .state = "false", .change_state = stacked_changed_cb },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (word_wishes); i++)
    entries[i + 1] = (GActionEntry){ word_wishes[i], NULL, "s", "''", word_changed_cb };

  self->actions = g_simple_action_group_new ();
  g_action_map_add_action_entries (G_ACTION_MAP (self->actions), entries, G_N_ELEMENTS (entries),
                                   self);
  gtk_widget_insert_action_group (GTK_WIDGET (self), "wish", G_ACTION_GROUP (self->actions));
  gtk_widget_set_sensitive (GTK_WIDGET (self), FALSE);

  self->kind_button = add_button (self, _ ("Kind of Chart"));
  self->x_button = add_button (self, _ ("Column Across"));
  self->y_button = add_button (self, _ ("Columns of Values"));
  self->series_button = add_button (self, _ ("Split into Series"));
}

void
dba_chart_controls_reset (DbaChartControls *self, DbaResult *result, JsonObject *wishes)
{
  g_auto (GStrv) columns = dba_columns_dup_unique_names (dba_result_get_columns (result),
                                                         dba_result_get_n_columns (result));

  /* The same statement run again keeps the person's chart. */
  if (wishes != NULL || self->columns == NULL
      || !g_strv_equal ((const char **) columns, (const char **) self->columns))
    {
      g_clear_pointer (&self->wishes, json_object_unref);
      self->wishes = copy_wishes (wishes);
    }

  g_strfreev (self->columns);
  self->columns = g_steal_pointer (&columns);
  gtk_widget_set_sensitive (GTK_WIDGET (self), TRUE);
  dba_chart_controls_show (self, NULL);
}

JsonObject *
dba_chart_controls_dup_wishes (DbaChartControls *self)
{
  return copy_wishes (self->wishes);
}
