#include "ui/chat/dba-role-button.h"

#include "agent/dba-roles.h"
#include "app/dba-choice.h"

#include <glib/gi18n.h>

#define AUTOMATIC "auto"

struct _DbaRoleButton
{
  AdwBin parent_instance;

  GtkMenuButton *button;
  GtkWidget *content;
  GtkLabel *label;

  DbaSettings *settings;
  GActionMap *actions; /* "choice": role, format, preset, and a toggle for each component */
  DbaChoice choice;
  const DbaRole *suggested; /* while the role is ours and not the person's */
  gboolean has_chosen;      /* in the menu, be it Automatic */
};

G_DEFINE_FINAL_TYPE (DbaRoleButton, dba_role_button, ADW_TYPE_BIN)

/* None while the router chooses. */
static DbaComponents
get_components (const DbaChoice *choice)
{
  if (choice->components != 0 || choice->format != NULL)
    return choice->components ?: choice->format->components;

  return choice->role != NULL ? choice->role->components : 0;
}

static void
set_state (DbaRoleButton *self, const char *action, GVariant *state)
{
  g_simple_action_set_state (G_SIMPLE_ACTION (g_action_map_lookup_action (self->actions, action)),
                             state);
}

static void
update (DbaRoleButton *self)
{
  DbaChoice *choice = &self->choice;
  g_autoptr (GError) error = NULL;
  g_autofree char *text = NULL;
  const char *format = NULL, *meaning = NULL;

  if (!dba_choice_load (choice, self->settings, &error))
    *choice = (DbaChoice){ 0 };

  format = choice->components != 0  ? _ ("Custom")
           : choice->format != NULL ? _ (choice->format->title)
                                    : NULL;
  meaning = choice->role != NULL ? _ (choice->role->description)
                                 : _ ("Each question’s words choose its role");
  text = g_strjoin (" · ", choice->role != NULL ? _ (choice->role->title) : _ ("Automatic"), format,
                    NULL);
  gtk_label_set_text (self->label, text);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->button), error != NULL ? error->message : meaning);
  gtk_widget_set_css_classes (
      self->content,
      (const char *[]){ choice->role != NULL || format != NULL ? "accent" : "dim-label", NULL });

  set_state (self, "role",
             g_variant_new_string (choice->role != NULL ? choice->role->id : AUTOMATIC));
  set_state (self, "format",
             g_variant_new_string (choice->components != 0  ? ""
                                   : choice->format != NULL ? choice->format->id
                                                            : AUTOMATIC));
  for (const DbaComponentSet *set = dba_components_get_all (); set->id != NULL; set++)
    {
      g_autofree char *name = g_strdelimit (g_strdup (set->id), "_", '-');

      set_state (self, name,
                 g_variant_new_boolean ((get_components (choice) & set->components) != 0));
    }
}

static void
choose (DbaRoleButton *self, const char *key, const char *value)
{
  dba_settings_override (self->settings, key, value, NULL);
  update (self);
}

static void
role_cb (GSimpleAction *action, GVariant *id, gpointer self)
{
  DBA_ROLE_BUTTON (self)->has_chosen = TRUE;
  choose (self, "answers.role", g_variant_get_string (id, NULL));
}

/* Components beat a format, so each choice takes the other away. */
static void
format_cb (GSimpleAction *action, GVariant *id, gpointer self)
{
  choose (self, "answers.components", AUTOMATIC);
  choose (self, "answers.format", g_variant_get_string (id, NULL));
}

static void
choose_components (DbaRoleButton *self, const char *list)
{
  choose (self, "answers.format", AUTOMATIC);
  choose (self, "answers.components", *list != '\0' ? list : AUTOMATIC);
}

static void
preset_cb (GSimpleAction *action, GVariant *id, gpointer self)
{
  choose_components (self, g_variant_get_string (id, NULL));
}

static void
component_cb (GAction *action, GVariant *unused, DbaRoleButton *self)
{
  g_auto (GStrv) ids = dba_components_dup_ids (
      get_components (&self->choice) ^ dba_components_parse (g_action_get_name (action), NULL));
  g_autofree char *list = g_strjoinv (",", ids);

  choose_components (self, list);
}

static void
add_item (GMenu *menu, const char *title, const char *action, const char *id)
{
  g_autofree char *detailed = g_strdup_printf ("choice.%s%s", action, id);

  g_menu_append (menu, title, *action != '\0' ? detailed : g_strdelimit (detailed, "_", '-'));
}

/* Lends the new menu, which @parent keeps. */
static GMenu *
add_menu (GMenu *parent, const char *title, gboolean is_submenu)
{
  g_autoptr (GMenu) menu = g_menu_new ();

  (is_submenu ? g_menu_append_submenu : g_menu_append_section) (parent, title, G_MENU_MODEL (menu));

  return menu;
}

static void
fill_formats (GMenu *menu)
{
  GMenu *section = NULL;

  add_item (add_menu (menu, NULL, FALSE), _ ("As the Role Asks"), "format::", AUTOMATIC);
  section = add_menu (menu, NULL, FALSE);
  for (const DbaAnswerFormat *format = dba_answer_formats_get_all (); format->id != NULL; format++)
    add_item (section, _ (format->title), "format::", format->id);
}

static void
fill_components (GMenu *menu)
{
  GMenu *section = add_menu (menu, NULL, FALSE);

  for (const DbaComponentSet *set = dba_components_get_all (); set->id != NULL; set++)
    add_item (section, _ (set->title), "", set->id);

  section = add_menu (menu, _ ("Presets"), FALSE);
  for (const DbaComponentSet *set = dba_presets_get_all (); set->id != NULL; set++)
    add_item (section, _ (set->title), "preset::", set->id);
}

/* Forty rows are too many to build while the window starts. */
static void
create_menu (GtkMenuButton *button, gpointer unused)
{
  g_autoptr (GMenu) menu = NULL;
  GMenu *section = NULL;

  if (gtk_menu_button_get_menu_model (button) != NULL)
    return;

  menu = g_menu_new ();
  section = add_menu (menu, _ ("Answer For"), FALSE);
  add_item (section, _ ("Automatic"), "role::", AUTOMATIC);
  for (const DbaRole *role = dba_roles_get_all (); role->id != NULL; role++)
    add_item (section, _ (role->title), "role::", role->id);

  section = add_menu (menu, NULL, FALSE);
  fill_formats (add_menu (section, _ ("Format"), TRUE));
  fill_components (add_menu (section, _ ("Components"), TRUE));
  gtk_menu_button_set_menu_model (button, G_MENU_MODEL (menu));
}

static void
dba_role_button_finalize (GObject *object)
{
  DbaRoleButton *self = DBA_ROLE_BUTTON (object);

  g_clear_object (&self->settings);
  g_clear_object (&self->actions);

  G_OBJECT_CLASS (dba_role_button_parent_class)->finalize (object);
}

static void
dba_role_button_class_init (DbaRoleButtonClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = dba_role_button_finalize;
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chat/dba-role-button.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaRoleButton, button);
  gtk_widget_class_bind_template_child (widget_class, DbaRoleButton, content);
  gtk_widget_class_bind_template_child (widget_class, DbaRoleButton, label);
}

static void
dba_role_button_init (DbaRoleButton *self)
{
  const GActionEntry entries[] = {
    { "role", role_cb, "s", "''" },
    { "format", format_cb, "s", "''" },
    { "preset", preset_cb, "s" },
  };

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->button, create_menu, NULL, NULL);

  self->actions = G_ACTION_MAP (g_simple_action_group_new ());
  g_action_map_add_action_entries (self->actions, entries, G_N_ELEMENTS (entries), self);
  for (const DbaComponentSet *set = dba_components_get_all (); set->id != NULL; set++)
    {
      g_autofree char *name = g_strdelimit (g_strdup (set->id), "_", '-');
      g_autoptr (GSimpleAction) action =
          g_simple_action_new_stateful (name, NULL, g_variant_new_boolean (FALSE));

      g_signal_connect (action, "activate", G_CALLBACK (component_cb), self);
      g_action_map_add_action (self->actions, G_ACTION (action));
    }
  gtk_widget_insert_action_group (GTK_WIDGET (self), "choice", G_ACTION_GROUP (self->actions));
}

void
dba_role_button_set_settings (DbaRoleButton *self, DbaSettings *settings)
{
  self->settings = g_object_ref (settings);
  g_signal_connect_object (settings, "changed", G_CALLBACK (update), self, G_CONNECT_SWAPPED);
  update (self);
}

void
dba_role_button_suggest (DbaRoleButton *self, const char *role)
{
  if (self->has_chosen)
    return;

  if (self->suggested != NULL && self->choice.role == self->suggested)
    choose (self, "answers.role", NULL);
  self->suggested = NULL;

  if (role != NULL && get_components (&self->choice) == 0)
    {
      choose (self, "answers.role", role);
      self->suggested = self->choice.role;
    }
}
