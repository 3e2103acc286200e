#include "ui/models/dba-provider-page.h"

#include "base/dba-error.h"
#include "base/dba-task.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-widgets.h"
#include "ui/models/dba-model-rows.h"
#include "ui/models/dba-provider-check.h"

#include <glib/gi18n.h>

/* A gateway lists hundreds, and a row is too slow to make for each. */
#define MAX_ROWS 30

struct _DbaProviderPage
{
  AdwBin parent_instance;
  AdwWindowTitle *title;
  GtkWidget *remove_button;
  GtkWidget *refresh_button;
  GtkWidget *form;
  GtkEditable *name_row;
  GtkEditable *address_row;
  GtkEditable *key_row;
  GtkLinkButton *key_link;
  GtkWidget *forget_button;
  GtkWidget *spinner;
  GtkLabel *problem;
  GtkLabel *note;
  GtkWidget *models_group;
  GtkEditable *search;
  GtkListBox *list;
  GtkLabel *more;

  DbaCore *core;
  GCancellable *cancellable;   /* of the running check */
  const DbaProvider *provider; /* NULL for a gateway */
  char *name;                  /* NULL for a gateway that is not saved yet */
  GStrv models;
  char *usual_model;
};

G_DEFINE_FINAL_TYPE (DbaProviderPage, dba_provider_page, ADW_TYPE_BIN)

static void
add_row (DbaProviderPage *self, const char *model, const char *subtitle)
{
  GtkWidget *row = adw_action_row_new ();

  dba_action_row_set_text (row, model, subtitle);
  dba_model_row_add_use (row, self->core, self->name, model, model);
  gtk_list_box_append (self->list, row);
}

static char *
dup_entered (GtkEditable *field)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (field)));

  return *text != '\0' ? g_steal_pointer (&text) : NULL;
}

static void
show_models (DbaProviderPage *self)
{
  g_autofree char *wanted = dup_entered (self->search);
  const char *first = wanted == NULL ? self->usual_model : NULL;
  g_autofree char *more = NULL;
  guint found = 0;

  dba_widget_empty (self->list);
  if (first != NULL && g_strv_contains ((const char **) self->models, first))
    add_row (self, first, NULL);
  for (char **model = self->models; *model != NULL; model++)
    if (g_strcmp0 (*model, first) != 0 && strcasestr (*model, wanted ?: "") != NULL
        && ++found <= MAX_ROWS)
      add_row (self, *model, NULL);

  /* Some servers answer to names that they do not list. */
  if (wanted != NULL && found == 0)
    add_row (self, wanted, _ ("Not in the server’s list"));

  more = g_strdup_printf (
      ngettext ("Search to find %u more", "Search to find %u more", found - MAX_ROWS),
      found - MAX_ROWS);
  gtk_label_set_text (self->more, more);
  gtk_widget_set_visible (GTK_WIDGET (self->more), found > MAX_ROWS);
  gtk_widget_set_visible (GTK_WIDGET (self->list),
                          gtk_list_box_get_row_at_index (self->list, 0) != NULL);
}

static void
search_changed_cb (DbaProviderPage *self)
{
  if (self->models != NULL)
    show_models (self);
}

static void
set_name (DbaProviderPage *self, const char *name)
{
  const char *title = self->provider != NULL ? _ (self->provider->title) : name;

  g_free (self->name);
  self->name = g_strdup (name);
  adw_window_title_set_title (self->title, title ?: _ ("Add a Server"));
  gtk_widget_set_visible (GTK_WIDGET (self->name_row), name == NULL);
  gtk_widget_set_visible (self->remove_button, name != NULL && self->provider == NULL);
}

/* NULL if there is nothing to add to the list. */
static char *
describe_success (DbaProviderPage *self, const DbaProviderCheck *check)
{
  const char *variable = self->provider != NULL ? self->provider->key_variable : NULL;
  const char *in_memory =
      _ ("%s, so the key is kept only until you quit. To keep it for longer, set the variable %s.");

  if (check->keyring_error != NULL)
    return g_strdup_printf (in_memory, check->keyring_error->message,
                            variable ?: "DBAGENT_API_KEY");
  if (self->models[0] == NULL)
    return g_strdup (_ ("The server lists no models. Install one there, or type a name."));
  if (check->key != NULL)
    return g_strdup (_ ("The key is saved in your keyring."));
  if (check->key_variable != NULL)
    return g_strdup_printf (_ ("Using the key in %s."), check->key_variable);

  return check->has_key ? g_strdup (_ ("Using the key that you entered before.")) : NULL;
}

static void
show_success (DbaProviderPage *self, DbaProviderCheck *check)
{
  g_autofree char *note = NULL;

  set_name (self, check->name);
  g_strfreev (self->models);
  g_free (self->usual_model);
  self->models = g_steal_pointer (&check->models);
  self->usual_model = g_steal_pointer (&check->usual_model);
  show_models (self);
  gtk_widget_set_visible (self->models_group, TRUE);

  note = describe_success (self, check);
  dba_label_show_text (self->note, note);
  gtk_editable_set_text (self->key_row, "");
}

static gboolean
lacks_key (const DbaProviderCheck *check, const GError *error)
{
  return check->key == NULL && !check->has_key
         && (g_error_matches (error, DBA_ERROR, DBA_ERROR_NO_MODEL)
             || g_error_matches (error, DBA_ERROR, DBA_ERROR_AUTH));
}

static void
check_worker (GTask *task, gpointer core, gpointer check, GCancellable *cancellable)
{
  GError *error = NULL;

  dba_provider_check_run (check, core, cancellable, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
checked_cb (GObject *core, GAsyncResult *result, gpointer user_data)
{
  g_autoptr (GError) error = NULL;
  DbaProviderCheck *check = g_task_get_task_data (G_TASK (result));
  DbaProviderPage *self = user_data;

  /* The page is gone, or has begun another check. */
  g_task_propagate_pointer (G_TASK (result), &error);
  if (dba_error_is_cancelled (error))
    return;

  gtk_widget_set_visible (self->spinner, FALSE);
  gtk_widget_set_visible (self->forget_button, check->has_key && check->key_variable == NULL);
  if (error == NULL)
    show_success (self, check);
  else if (lacks_key (check, error))
    dba_label_show_text (self->note, _ ("Enter a key to see the models."));
  else
    {
      dba_label_show_text (self->problem, error->message);
      dba_label_show_text (self->note, dba_error_get_hint (error));
    }
}

/* A server that is given no name is known by its host and port. */
static char *
dup_new_name (DbaProviderPage *self, const char *address)
{
  g_autofree char *host = NULL;
  int port = -1;

  g_uri_split_network (address, G_URI_FLAGS_NONE, NULL, &host, &port, NULL);
  return dup_entered (self->name_row)
             ?: g_strdup_printf (port > 0 ? "%s:%d" : "%s", host ?: "", port);
}

/* Takes @check. */
static void
start_check (DbaProviderPage *self, DbaProviderCheck check)
{
  check.name = g_strdup (self->name) ?: dup_new_name (self, check.base_url);
  check.is_new = self->name == NULL;

  dba_label_show_text (self->problem, NULL);
  dba_label_show_text (self->note, NULL);
  gtk_widget_set_visible (self->spinner, TRUE);
  gtk_widget_set_visible (self->models_group, FALSE);

  dba_cancel_and_renew (&self->cancellable);
  dba_task_run (self->core, check_worker, g_memdup2 (&check, sizeof check),
                (GDestroyNotify) dba_provider_check_free, self->cancellable, checked_cb, self);
}

static void
field_activated_cb (DbaProviderPage *self)
{
  DbaProviderCheck check = { .key = dup_entered (self->key_row) };

  if (self->provider == NULL)
    check.base_url = dup_entered (self->address_row) ?: g_strdup ("");
  start_check (self, check);
}

static void
connect_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  field_activated_cb (DBA_PROVIDER_PAGE (widget));
}

static void
forget_key_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  start_check (DBA_PROVIDER_PAGE (widget), (DbaProviderCheck){ .forgets_key = TRUE });
}

static void
remove_cb (GtkWidget *widget, const char *action, GVariant *unused)
{
  gtk_widget_activate_action (widget, "models.remove", "s", DBA_PROVIDER_PAGE (widget)->name);
}

static gboolean
dba_provider_page_grab_focus (GtkWidget *widget)
{
  DbaProviderPage *self = DBA_PROVIDER_PAGE (widget);

  if (!gtk_widget_get_visible (self->form))
    return gtk_widget_grab_focus (self->refresh_button);

  return gtk_widget_grab_focus (
      GTK_WIDGET (self->provider != NULL ? self->key_row : self->address_row));
}

static void
dba_provider_page_dispose (GObject *object)
{
  DbaProviderPage *self = DBA_PROVIDER_PAGE (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_object (&self->core);
  g_clear_pointer (&self->name, g_free);
  g_clear_pointer (&self->models, g_strfreev);
  g_clear_pointer (&self->usual_model, g_free);

  G_OBJECT_CLASS (dba_provider_page_parent_class)->dispose (object);
}

static void
dba_provider_page_class_init (DbaProviderPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_provider_page_dispose;
  widget_class->grab_focus = dba_provider_page_grab_focus;

  gtk_widget_class_install_action (widget_class, "provider.connect", NULL, connect_cb);
  gtk_widget_class_install_action (widget_class, "provider.forget-key", NULL, forget_key_cb);
  gtk_widget_class_install_action (widget_class, "provider.remove", NULL, remove_cb);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/models/dba-provider-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, title);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, remove_button);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, refresh_button);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, form);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, name_row);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, address_row);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, key_row);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, key_link);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, forget_button);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, spinner);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, problem);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, note);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, models_group);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, search);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, list);
  gtk_widget_class_bind_template_child (widget_class, DbaProviderPage, more);
  gtk_widget_class_bind_template_callback (widget_class, field_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, search_changed_cb);
}

static void
dba_provider_page_init (DbaProviderPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static DbaProviderPage *
page_new (DbaCore *core, const DbaProvider *provider, const char *name)
{
  DbaProviderPage *self = g_object_new (DBA_TYPE_PROVIDER_PAGE, NULL);

  self->core = g_object_ref (core);
  self->provider = provider;
  set_name (self, name);
  if (name != NULL)
    start_check (self, (DbaProviderCheck){ 0 });

  return self;
}

GtkWidget *
dba_provider_page_new (DbaCore *core, const DbaProvider *provider)
{
  DbaProviderPage *self = page_new (core, provider, provider->id);
  gboolean takes_key = provider->key_variable != NULL || provider->base_url == NULL;

  gtk_widget_set_visible (GTK_WIDGET (self->address_row), FALSE);
  gtk_widget_set_visible (self->form, takes_key);
  gtk_widget_set_visible (self->refresh_button, !takes_key);
  gtk_widget_set_visible (GTK_WIDGET (self->key_link), provider->key_page != NULL);
  gtk_link_button_set_uri (self->key_link, provider->key_page ?: "");
  return GTK_WIDGET (self);
}

GtkWidget *
dba_provider_page_new_for_gateway (DbaCore *core, const DbaGateway *gateway)
{
  DbaProviderPage *self = page_new (core, NULL, gateway != NULL ? gateway->name : NULL);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->key_row), _ ("API Key (optional)"));
  if (gateway != NULL)
    gtk_editable_set_text (self->address_row, gateway->base_url);
  else
    dba_label_show_text (self->note,
                         _ ("Any server that speaks OpenAI’s Chat Completions will do, such as "
                            "LM Studio at http://localhost:1234/v1."));

  return GTK_WIDGET (self);
}
