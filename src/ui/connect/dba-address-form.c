#include "ui/connect/dba-address-form.h"

#include "base/dba-error.h"
#include "db/dba-form-fields.h"
#include "engines/dba-engines.h"
#include "ui/common/dba-widgets.h"
#include "ui/connect/dba-form-row.h"
#include "ui/connect/dba-option-rows.h"
#include "ui/safety/dba-guard-notice.h"

#include <glib/gi18n.h>

#define UNFOLD_MS 300

/* In the order of the list in the template. */
static const char *const tls_modes[] = { "prefer", "require", "verify-ca", "verify-full",
                                         "disable" };

struct _DbaAddressForm
{
  GtkBox parent_instance;

  GtkEditable *url_row;
  AdwComboRow *engine_row;
  GtkEditable *file_row;
  GtkEditable *host_row;
  GtkEditable *port_row;
  GtkEditable *database_row;
  GtkEditable *user_row;
  GtkEditable *password_row;
  DbaGuardNotice *notice;
  DbaOptionRows *option_rows;
  GtkWidget *way_group;
  AdwExpanderRow *tls_row;
  AdwComboRow *tls_mode_row;
  GtkEditable *authority_row;
  GtkEditable *certificate_row;
  GtkEditable *key_row;
  AdwExpanderRow *ssh_row;
  GtkEditable *ssh_host_row;
  GtkEditable *ssh_key_row;

  GPtrArray *engines;      /* in the order of the list */
  const DbaEngine *engine; /* that the rows are arranged for */
  gboolean keeps_password;

  DbaAddress *pasted; /* the last URL that was read, for the options that have no field */
  GError *url_error;  /* while the URL is what was last typed in, and cannot be read */
  char *last_url;
  guint tidy_source, focus_source;
  gboolean is_filling;
};

G_DEFINE_FINAL_TYPE (DbaAddressForm, dba_address_form, GTK_TYPE_BOX)

static guint changed_signal;

const DbaEngine *
dba_address_form_get_engine (DbaAddressForm *self)
{
  return self->engine;
}

/* What holds for a URL that names no mode. */
static const char *
get_usual_tls_mode (const DbaEngine *engine)
{
  const DbaFormField *field = dba_engine_get_field (engine, "sslmode");

  if (field != NULL && field->fallback != NULL)
    return field->fallback;

  return engine->ssl_only_encrypts ? "prefer" : "disable";
}

static const char *
get_tls_mode (DbaAddressForm *self)
{
  return tls_modes[adw_combo_row_get_selected (self->tls_mode_row)];
}

/* @mode may be NULL. */
static void
select_tls_mode (DbaAddressForm *self, const char *mode)
{
  guint index = G_N_ELEMENTS (tls_modes) - 1;

  while (index > 0 && !g_str_equal (tls_modes[index], mode ?: get_usual_tls_mode (self->engine)))
    index--;

  adw_combo_row_set_selected (self->tls_mode_row, index);
}

static void
arrange_row (DbaAddressForm *self, GtkEditable *row, const char *name, const char *usual_title)
{
  g_autofree char *title =
      dba_form_row_dup_title (dba_engine_get_field (self->engine, name), usual_title);
  g_autofree char *noted = NULL;

  if (row == self->port_row)
    noted = g_strdup_printf (_ ("%s (Usually %u)"), title, self->engine->default_port);
  else if (row == self->password_row && self->keeps_password)
    noted = g_strdup_printf (_ ("%s (Empty Keeps the Saved One)"), title);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (row), noted ?: title);
  gtk_widget_set_visible (GTK_WIDGET (row), dba_engine_shows_field (self->engine, name));
}

static void
arrange (DbaAddressForm *self)
{
  const DbaEngine *engine = self->engine;
  gboolean has_tls = dba_engine_shows_field (engine, "sslmode");
  gboolean has_ssh = dba_engine_shows_field (engine, "ssh");
  g_autofree char *endings =
      engine->extensions != NULL ? g_strjoinv (", ", (char **) engine->extensions) : NULL;
  g_autofree char *opens = endings != NULL ? g_strdup_printf (_ ("Opens %s"), endings) : NULL;

  adw_action_row_set_subtitle (ADW_ACTION_ROW (self->engine_row), opens ?: "");
  gtk_widget_set_visible (GTK_WIDGET (self->file_row), engine->is_file);
  dba_form_row_set_extensions (self->file_row, engine->extensions);

  arrange_row (self, self->host_row, "host",
               engine->ssl_only_encrypts ? _ ("Host or Socket") : _ ("Host"));
  arrange_row (self, self->port_row, "port", _ ("Port"));
  arrange_row (self, self->database_row, "database", _ ("Database"));
  arrange_row (self, self->user_row, "user", _ ("User"));
  arrange_row (self, self->password_row, "password", _ ("Password"));
  arrange_row (self, self->authority_row, "sslrootcert", _ ("Authority’s Certificate"));
  arrange_row (self, self->certificate_row, "sslcert", _ ("Client Certificate"));
  arrange_row (self, self->key_row, "sslkey", _ ("Client Key"));

  gtk_widget_set_visible (GTK_WIDGET (self->tls_row), has_tls);
  gtk_widget_set_visible (GTK_WIDGET (self->ssh_row), has_ssh);
  gtk_widget_set_visible (self->way_group, has_tls || has_ssh);
  dba_guard_notice_set_engine (self->notice, engine);
}

/* What was typed for one engine stays for the next, and so does a TLS mode that was chosen. */
static void
set_engine (DbaAddressForm *self, const DbaEngine *engine)
{
  gboolean is_usual =
      self->engine == NULL || g_str_equal (get_tls_mode (self), get_usual_tls_mode (self->engine));
  gboolean was_filling = self->is_filling;
  guint index = 0;

  if (engine == self->engine)
    return;

  self->engine = engine;
  self->is_filling = TRUE;
  g_ptr_array_find (self->engines, engine, &index);
  adw_combo_row_set_selected (self->engine_row, index);
  dba_option_rows_set_engine (self->option_rows, engine);
  if (is_usual)
    select_tls_mode (self, NULL);
  arrange (self);
  self->is_filling = was_filling;
}

/* A row that is hidden counts as empty. */
static char *
dup_text (GtkEditable *row)
{
  return gtk_widget_get_visible (GTK_WIDGET (row)) ? dba_form_row_dup_text (row) : g_strdup ("");
}

static void
read_field (GtkEditable *row, char **field)
{
  g_autofree char *text = dup_text (row);

  dba_address_set_field (field, text);
}

static void
read_option (GtkEditable *row, DbaAddress *address, const char *name, gboolean is_used)
{
  g_autofree char *text = is_used ? dup_text (row) : NULL;

  dba_address_set_option (address, name, text);
}

static gboolean
fail (GError **error, const char *message)
{
  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE, message);

  return FALSE;
}

/* People copy a host together with its port. */
static gboolean
read_place (DbaAddressForm *self, DbaAddress *address, GError **error)
{
  g_autoptr (GSocketConnectable) place = NULL;
  g_autofree char *port_text = dup_text (self->port_row);
  guint64 port = 0;

  if (*port_text != '\0'
      && !g_ascii_string_to_unsigned (port_text, 10, 1, G_MAXUINT16, &port, NULL))
    return fail (error, _ ("The port must be a number from 1 to 65535."));

  address->port = port;
  read_field (self->host_row, &address->host);
  if (address->host == NULL || dba_address_is_socket (address)
      || !dba_engine_shows_field (self->engine, "port"))
    return TRUE;

  place =
      strpbrk (address->host, "/@") ? NULL : g_network_address_parse (address->host, port, NULL);
  if (place == NULL)
    return fail (error, _ ("The host must be a name, an address or the path of a socket. A whole "
                           "URL goes in the first field."));

  dba_address_set_field (&address->host,
                         g_network_address_get_hostname (G_NETWORK_ADDRESS (place)));
  address->port = g_network_address_get_port (G_NETWORK_ADDRESS (place));

  return TRUE;
}

static void
read_tls (DbaAddressForm *self, DbaAddress *address)
{
  const char *mode = get_tls_mode (self);

  dba_address_set_option (address, "sslmode",
                          g_str_equal (mode, get_usual_tls_mode (self->engine)) ? NULL : mode);
  read_option (self->authority_row, address, "sslrootcert", TRUE);
  read_option (self->certificate_row, address, "sslcert", TRUE);
  read_option (self->key_row, address, "sslkey", TRUE);
}

static gboolean
read_server (DbaAddressForm *self, DbaAddress *address, GError **error)
{
  gboolean uses_ssh = dba_engine_shows_field (self->engine, "ssh")
                      && adw_expander_row_get_enable_expansion (self->ssh_row);

  read_field (self->database_row, &address->database);
  read_field (self->user_row, &address->user);
  if (dba_engine_shows_field (self->engine, "sslmode"))
    read_tls (self, address);
  read_option (self->ssh_host_row, address, "ssh", uses_ssh);
  read_option (self->ssh_key_row, address, "ssh_key", uses_ssh);

  if (uses_ssh && dba_address_get_option (address, "ssh") == NULL)
    return fail (error, _ ("Name the SSH host, or turn the tunnel off."));

  return read_place (self, address, error);
}

DbaAddress *
dba_address_form_dup_address (DbaAddressForm *self, GError **error)
{
  const DbaEngine *engine = dba_address_form_get_engine (self);
  g_autoptr (DbaAddress) typed =
      self->pasted->engine == engine ? dba_address_copy (self->pasted) : dba_address_new (engine);
  g_autofree char *url = NULL;
  DbaAddress *address = NULL;

  if (self->url_error != NULL)
    {
      g_propagate_error (error, g_error_copy (self->url_error));
      return NULL;
    }

  dba_option_rows_read (self->option_rows, typed);
  if (engine->is_file)
    read_field (self->file_row, &typed->database);
  else if (!read_server (self, typed, error))
    return NULL;

  /* By way of its URL, so that what is tested is exactly what would be saved. */
  url = dba_address_to_url (typed);
  address = dba_engines_parse_url (url, error);
  if (address != NULL && dba_engine_shows_field (engine, "password"))
    dba_address_set_field (&address->password, gtk_editable_get_text (self->password_row));

  return address;
}

static void
fill (DbaAddressForm *self, const DbaAddress *address)
{
  g_autofree char *port = address->port != 0 ? g_strdup_printf ("%u", address->port) : NULL;

  set_engine (self, address->engine);
  dba_option_rows_fill (self->option_rows, address);
  dba_form_row_set_text (address->engine->is_file ? self->file_row : self->database_row,
                         address->database);
  dba_form_row_set_text (self->host_row, address->host);
  dba_form_row_set_text (self->port_row, port);
  dba_form_row_set_text (self->user_row, address->user);
  if (address->password != NULL)
    dba_form_row_set_text (self->password_row, address->password);

  select_tls_mode (self, dba_address_get_option (address, "sslmode"));
  dba_form_row_set_text (self->authority_row, dba_address_get_option (address, "sslrootcert"));
  dba_form_row_set_text (self->certificate_row, dba_address_get_option (address, "sslcert"));
  dba_form_row_set_text (self->key_row, dba_address_get_option (address, "sslkey"));
  dba_form_row_set_text (self->ssh_host_row, dba_address_get_option (address, "ssh"));
  dba_form_row_set_text (self->ssh_key_row, dba_address_get_option (address, "ssh_key"));
  adw_expander_row_set_enable_expansion (self->ssh_row,
                                         dba_address_get_option (address, "ssh") != NULL);
}

static void
update (DbaAddressForm *self)
{
  GtkStringObject *tls_mode = adw_combo_row_get_selected_item (self->tls_mode_row);

  adw_preferences_row_set_title (ADW_PREFERENCES_ROW (self->url_row),
                                 self->last_url != NULL ? _ ("URL") : _ ("Paste a URL"));
  adw_expander_row_set_subtitle (self->tls_row, gtk_string_object_get_string (tls_mode));
  dba_widget_set_class (self->url_row, "error", self->url_error != NULL);

  g_signal_emit (self, changed_signal, 0);
}

/* Writes the URL from the fields, which leaves the password out of sight. */
static void
write_url (DbaAddressForm *self)
{
  g_autoptr (DbaAddress) address = dba_address_form_dup_address (self, NULL);
  g_autofree char *url = NULL;

  if (self->url_error != NULL)
    return;

  if (address != NULL && (address->host ?: address->database ?: address->user) != NULL)
    url = dba_address_to_url (address);
  self->is_filling = TRUE;
  dba_form_row_set_text (self->url_row, url);
  self->is_filling = FALSE;
}

static void
field_changed_cb (DbaAddressForm *self)
{
  if (self->is_filling)
    return;

  g_clear_error (&self->url_error);
  write_url (self);
  update (self);
}

static void
focus_ssh_cb (gpointer data)
{
  DbaAddressForm *self = data;

  self->focus_source = 0;
  gtk_widget_grab_focus (GTK_WIDGET (self->ssh_host_row));
}

/* The tunnel's rows unfold below the dialog's edge. Once they have, the focus scrolls to them. */
static void
ssh_switched_cb (DbaAddressForm *self)
{
  g_clear_handle_id (&self->focus_source, g_source_remove);
  if (!self->is_filling && adw_expander_row_get_enable_expansion (self->ssh_row))
    self->focus_source = g_timeout_add_once (UNFOLD_MS, focus_ssh_cb, self);

  field_changed_cb (self);
}

static void
engine_changed_cb (DbaAddressForm *self)
{
  if (self->is_filling)
    return;

  set_engine (self, self->engines->pdata[adw_combo_row_get_selected (self->engine_row)]);
  field_changed_cb (self);
}

static void
tidy_cb (gpointer data)
{
  DbaAddressForm *self = data;

  self->tidy_source = 0;
  write_url (self);
}

static void
queue_tidy (DbaAddressForm *self)
{
  self->tidy_source = self->tidy_source ?: g_idle_add_once (tidy_cb, self);
}

/* How much of @text is new, between what it begins and ends with in common with @before. */
static gsize
count_new_bytes (const char *before, const char *text)
{
  const char *before_end = strchr (before, '\0');
  const char *end = strchr (text, '\0');

  for (; *text != '\0' && *text == *before; text++)
    before++;
  for (; end > text && before_end > before && end[-1] == before_end[-1]; end--)
    before_end--;

  return end - text;
}

/* A password that came with one server's URL is not for another. */
static void
take_url (DbaAddressForm *self, DbaAddress *address)
{
  self->is_filling = TRUE;
  if (g_strcmp0 (self->pasted->password, gtk_editable_get_text (self->password_row)) == 0
      && g_strcmp0 (self->pasted->host, address->host) != 0)
    dba_form_row_set_text (self->password_row, NULL);
  fill (self, address);
  self->is_filling = FALSE;

  dba_address_free (self->pasted);
  self->pasted = address;
}

static void
url_changed_cb (DbaAddressForm *self)
{
  g_autofree char *text = dba_form_row_dup_text (self->url_row);
  gboolean was_pasted = count_new_bytes (self->last_url ?: "", text) > 4;
  DbaAddress *address = NULL;

  dba_address_set_field (&self->last_url, text);
  if (self->is_filling)
    return;

  /* Half a URL reads as a relative path, and the form would flicker between the two. */
  g_clear_error (&self->url_error);
  if (dba_engines_is_url (text) || *text == '/' || *text == '~')
    address = dba_engines_parse_url (text, &self->url_error);
  else if (*text != '\0')
    fail (&self->url_error, _ ("A URL begins like postgres://, mysql:// or mongodb://."));

  if (address != NULL)
    take_url (self, address);
  if (address != NULL && was_pasted)
    queue_tidy (self);

  update (self);
}

void
dba_address_form_set_url (DbaAddressForm *self, const char *url)
{
  dba_form_row_set_text (self->url_row, url);
}

void
dba_address_form_keep_password (DbaAddressForm *self)
{
  self->keeps_password = TRUE;
  arrange (self);
}

static void
dba_address_form_dispose (GObject *object)
{
  DbaAddressForm *self = DBA_ADDRESS_FORM (object);

  /* Rows report changes and lost focus while they are taken apart. */
  self->is_filling = TRUE;
  gtk_widget_dispose_template (GTK_WIDGET (self), DBA_TYPE_ADDRESS_FORM);
  G_OBJECT_CLASS (dba_address_form_parent_class)->dispose (object);
  g_clear_handle_id (&self->tidy_source, g_source_remove);
  g_clear_handle_id (&self->focus_source, g_source_remove);
  g_clear_pointer (&self->engines, g_ptr_array_unref);
  g_clear_pointer (&self->pasted, dba_address_free);
  g_clear_pointer (&self->last_url, g_free);
  g_clear_error (&self->url_error);
}

static void
dba_address_form_class_init (DbaAddressFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_address_form_dispose;
  changed_signal = g_signal_new ("changed", DBA_TYPE_ADDRESS_FORM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);

  g_type_ensure (DBA_TYPE_GUARD_NOTICE);
  g_type_ensure (DBA_TYPE_OPTION_ROWS);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/connect/dba-address-form.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, url_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, engine_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, file_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, host_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, port_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, database_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, user_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, password_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, notice);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, option_rows);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, way_group);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, tls_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, tls_mode_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, authority_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, certificate_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, key_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, ssh_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, ssh_host_row);
  gtk_widget_class_bind_template_child (widget_class, DbaAddressForm, ssh_key_row);
  gtk_widget_class_bind_template_callback (widget_class, engine_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, field_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, url_changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, ssh_switched_cb);
  gtk_widget_class_bind_template_callback (widget_class, queue_tidy);
}

static int
compare_titles (gconstpointer a, gconstpointer b)
{
  return g_ascii_strcasecmp ((*(DbaEngine *const *) a)->title, (*(DbaEngine *const *) b)->title);
}

static void
dba_address_form_init (DbaAddressForm *self)
{
  g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

  self->engines = g_ptr_array_new ();
  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    {
      g_ptr_array_add (self->engines, (gpointer) *engine);
      if (self->pasted == NULL && !(*engine)->is_file)
        self->pasted = dba_address_new (*engine);
    }

  g_ptr_array_sort (self->engines, compare_titles);
  for (guint i = 0; i < self->engines->len; i++)
    gtk_string_list_append (titles, ((DbaEngine *) self->engines->pdata[i])->title);

  self->is_filling = TRUE;
  gtk_widget_init_template (GTK_WIDGET (self));
  adw_combo_row_set_model (self->engine_row, G_LIST_MODEL (titles));
  fill (self, self->pasted);
  self->is_filling = FALSE;

  dba_form_row_add_browse_button (self->file_row, _ ("Choose the Database File"));
  dba_form_row_add_browse_button (self->authority_row, _ ("Choose the Authority’s Certificate"));
  dba_form_row_add_browse_button (self->certificate_row, _ ("Choose the Client Certificate"));
  dba_form_row_add_browse_button (self->key_row, _ ("Choose the Client Key"));
  dba_form_row_add_browse_button (self->ssh_key_row, _ ("Choose the SSH Key"));
  update (self);
}
