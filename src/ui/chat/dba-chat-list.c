#include "ui/chat/dba-chat-list.h"

#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-replace.h"
#include "base/dba-task.h"
#include "ui/chat/dba-chat-entry.h"
#include "ui/common/dba-cancel.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"

#include <glib/gi18n.h>

struct _DbaChatList
{
  AdwBin parent_instance;

  GtkEditable *search_entry;
  AdwStatusPage *status_page;
  DbaLazyList *list;

  DbaCore *core;
  GListStore *entries;
  char *current;
  char *exporting; /* the id for which a file is being chosen */
  GCancellable *cancellable;
};

G_DEFINE_FINAL_TYPE (DbaChatList, dba_chat_list, ADW_TYPE_BIN)

static guint deleted_signal;

/* What a thread is to do with the store. */
typedef struct
{
  DbaCore *core;
  char *id;
  char *text;
  GFile *file;
} Errand;

static void
errand_free (gpointer data)
{
  Errand *errand = data;

  g_object_unref (errand->core);
  g_free (errand->id);
  g_free (errand->text);
  g_clear_object (&errand->file);
  g_free (errand);
}

static Errand *
errand_new (DbaChatList *self, const char *id, const char *text)
{
  Errand errand = { g_object_ref (self->core), g_strdup (id), g_strdup (text) };

  return g_memdup2 (&errand, sizeof errand);
}

static void
list_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Errand *errand = data;
  GError *error = NULL;
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autoptr (GPtrArray) found = dba_conversations_list (errand->core, errand->text, &error);
  GPtrArray *entries = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; found != NULL && i < found->len; i++)
    g_ptr_array_add (entries, dba_chat_entry_new (found->pdata[i], now));
  dba_task_return (task, entries, (GDestroyNotify) g_ptr_array_unref, error);
}

static void
show_status (DbaChatList *self, const char *icon, const char *title, const char *description)
{
  dba_status_page_set (self->status_page, icon, title, description);
  gtk_widget_show (GTK_WIDGET (self->status_page));
}

/* Every step of a turn changes the store, and a menu that is open should outlast that. */
static gboolean
is_listed (DbaChatList *self, guint position, DbaChatEntry *entry)
{
  g_autoptr (DbaChatEntry) old = g_list_model_get_item (G_LIST_MODEL (self->entries), position);

  return g_str_equal (old->id, entry->id) && g_str_equal (old->title, entry->title)
         && g_str_equal (old->subtitle, entry->subtitle);
}

static void
replace_entries (DbaChatList *self, GPtrArray *entries)
{
  guint n_old = g_list_model_get_n_items (G_LIST_MODEL (self->entries));
  guint n_new = entries->len;

  while (n_old > 0 && n_new > 0 && is_listed (self, n_old - 1, entries->pdata[n_new - 1]))
    {
      n_old--;
      n_new--;
    }

  for (guint i = 0; i < n_new; i++)
    {
      DbaChatEntry *entry = entries->pdata[i];

      entry->current = g_strcmp0 (entry->id, self->current) == 0;
    }
  g_list_store_splice (self->entries, 0, n_old, entries->pdata, n_new);
}

static void
list_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  DbaChatList *self = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) entries = g_task_propagate_pointer (G_TASK (result), &error);

  if (dba_error_is_cancelled (error))
    return;

  if (error != NULL)
    {
      show_status (self, "dialog-warning-symbolic", _ ("Cannot List Conversations"),
                   error->message);
      return;
    }

  replace_entries (self, entries);
  if (entries->len > 0)
    gtk_widget_hide (GTK_WIDGET (self->status_page));
  else if (*gtk_editable_get_text (self->search_entry) != '\0')
    show_status (self, "system-search-symbolic", _ ("No Results Found"),
                 _ ("Search looks in titles, questions, answers and SQL"));
  else
    show_status (self, "chat-message-new-symbolic", _ ("No Conversations"),
                 _ ("What you ask is kept here"));
}

/* The store is left alone until the list is first seen. */
static void
reload (DbaChatList *self)
{
  g_autofree char *search = NULL;

  if (!gtk_widget_get_mapped (GTK_WIDGET (self)))
    return;

  search = g_strstrip (g_strdup (gtk_editable_get_text (self->search_entry)));
  dba_cancel_and_renew (&self->cancellable);
  dba_task_run (NULL, list_worker, errand_new (self, NULL, *search != '\0' ? search : NULL),
                errand_free, self->cancellable, list_cb, self);
}

/* Lends the entry, or gives NULL. */
static DbaChatEntry *
find_entry (DbaChatList *self, const char *id)
{
  for (guint i = 0; i < g_list_model_get_n_items (G_LIST_MODEL (self->entries)); i++)
    {
      g_autoptr (DbaChatEntry) entry = g_list_model_get_item (G_LIST_MODEL (self->entries), i);

      if (g_strcmp0 (entry->id, id) == 0)
        return entry;
    }

  return NULL;
}

static const char *
get_title (DbaChatList *self, GVariant *id)
{
  DbaChatEntry *entry = find_entry (self, g_variant_get_string (id, NULL));

  return entry != NULL ? entry->title : "";
}

static void
rename_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Errand *errand = data;
  GError *error = NULL;

  dba_conversations_rename (errand->core, errand->id, errand->text, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
rename_response_cb (DbaChatList *self, const char *response, AdwMessageDialog *dialog)
{
  GtkEditable *entry = GTK_EDITABLE (adw_message_dialog_get_extra_child (dialog));
  g_autofree char *title = g_strstrip (g_strdup (gtk_editable_get_text (entry)));

  if (*title != '\0')
    dba_task_run (self, rename_worker,
                  errand_new (self, g_object_get_data (G_OBJECT (dialog), "id"), title),
                  errand_free, NULL, dba_ui_report_cb, NULL);
}

static void
rename_cb (GtkWidget *widget, const char *action, GVariant *id)
{
  DbaChatList *self = DBA_CHAT_LIST (widget);
  GtkWidget *entry =
      g_object_new (GTK_TYPE_ENTRY, "text", get_title (self, id), "activates-default", TRUE, NULL);
  AdwMessageDialog *dialog =
      g_object_new (ADW_TYPE_MESSAGE_DIALOG, "heading", _ ("Rename Conversation"), "extra-child",
                    entry, "transient-for", gtk_widget_get_root (widget), NULL);

  gtk_accessible_update_property (GTK_ACCESSIBLE (entry), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                  _ ("Title"), -1);
  adw_message_dialog_add_responses (dialog, "close", _ ("_Cancel"), "rename", _ ("_Rename"), NULL);
  adw_message_dialog_set_response_appearance (dialog, "rename", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response (dialog, "rename");
  g_object_set_data_full (G_OBJECT (dialog), "id", g_variant_dup_string (id, NULL), g_free);
  g_signal_connect_object (dialog, "response::rename", G_CALLBACK (rename_response_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_window_present (GTK_WINDOW (dialog));
  gtk_widget_grab_focus (entry);
}

static void
export_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Errand *errand = data;
  GError *error = NULL;
  g_autoptr (DbaConversation) saved = dba_conversation_load (errand->core, errand->id, &error);
  g_autofree char *markdown = saved != NULL ? dba_conversation_to_markdown (saved) : NULL;

  if (markdown != NULL)
    dba_file_replace_bytes (errand->file, markdown, strlen (markdown), cancellable, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
exported_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  if (g_task_had_error (G_TASK (result)))
    dba_ui_report_cb (source, result, NULL);
  else
    dba_ui_toast (GTK_WIDGET (source), _ ("Conversation exported"));
}

static void
file_chosen_cb (GtkWidget *widget, GFile *file)
{
  DbaChatList *self = DBA_CHAT_LIST (widget);
  Errand *errand = errand_new (self, self->exporting, NULL);

  errand->file = g_object_ref (file);
  dba_task_run (self, export_worker, errand, errand_free, NULL, exported_cb, NULL);
}

static void
export_cb (GtkWidget *widget, const char *action, GVariant *id)
{
  DbaChatList *self = DBA_CHAT_LIST (widget);
  g_autofree char *title = dba_text_shorten (get_title (self, id), 60);
  g_autofree char *name = g_strconcat (title, ".md", NULL);

  g_free (self->exporting);
  self->exporting = g_variant_dup_string (id, NULL);
  dba_ui_choose_save_file (widget, _ ("Export Conversation"), name, file_chosen_cb);
}

static void
delete_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Errand *errand = data;
  GError *error = NULL;

  dba_conversations_delete (errand->core, errand->id, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
deleted_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  Errand *errand = g_task_get_task_data (G_TASK (result));

  if (g_task_had_error (G_TASK (result)))
    dba_ui_report_cb (source, result, NULL);
  else
    g_signal_emit (source, deleted_signal, 0, errand->id);
}

static void
delete_confirmed_cb (GtkWidget *widget, gpointer id)
{
  dba_task_run (widget, delete_worker, errand_new (DBA_CHAT_LIST (widget), id, NULL), errand_free,
                NULL, deleted_cb, NULL);
}

static void
delete_cb (GtkWidget *widget, const char *action, GVariant *id)
{
  g_autofree char *body =
      g_strdup_printf (_ ("“%s” will be deleted for good, with its saved rows."),
                       get_title (DBA_CHAT_LIST (widget), id));

  dba_ui_confirm (widget, _ ("Delete Conversation?"), body, _ ("_Delete"), delete_confirmed_cb,
                  g_variant_dup_string (id, NULL), g_free);
}

static void
dba_chat_list_dispose (GObject *object)
{
  DbaChatList *self = DBA_CHAT_LIST (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_object (&self->core);
  g_clear_object (&self->entries);
  g_clear_pointer (&self->current, g_free);
  g_clear_pointer (&self->exporting, g_free);

  G_OBJECT_CLASS (dba_chat_list_parent_class)->dispose (object);
}

static void
dba_chat_list_class_init (DbaChatListClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_chat_list_dispose;
  deleted_signal = g_signal_new ("deleted", DBA_TYPE_CHAT_LIST, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);

  g_type_ensure (DBA_TYPE_LAZY_LIST);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chat/dba-chat-list.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaChatList, search_entry);
  gtk_widget_class_bind_template_child (widget_class, DbaChatList, status_page);
  gtk_widget_class_bind_template_child (widget_class, DbaChatList, list);
  gtk_widget_class_bind_template_callback (widget_class, reload);
  gtk_widget_class_bind_template_callback (widget_class, dba_entry_clear);
  gtk_widget_class_install_action (widget_class, "conversation.rename", "s", rename_cb);
  gtk_widget_class_install_action (widget_class, "conversation.export", "s", export_cb);
  gtk_widget_class_install_action (widget_class, "conversation.delete", "s", delete_cb);
}

static void
dba_chat_list_init (DbaChatList *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->entries = g_list_store_new (DBA_TYPE_CHAT_ENTRY);
  dba_lazy_list_bind (self->list, G_LIST_MODEL (self->entries), &dba_chat_entry_factory);
  g_signal_connect_after (self, "map", G_CALLBACK (reload), NULL);
}

GtkWidget *
dba_chat_list_new (DbaCore *core)
{
  DbaChatList *self = g_object_new (DBA_TYPE_CHAT_LIST, NULL);

  self->core = g_object_ref (core);
  g_signal_connect_object (core, "conversations-changed", G_CALLBACK (reload), self,
                           G_CONNECT_SWAPPED);

  return GTK_WIDGET (self);
}

static void
mark_current (DbaChatList *self, gboolean current)
{
  DbaChatEntry *entry = find_entry (self, self->current);

  if (entry != NULL)
    g_object_set (entry, "current", current, NULL);
}

void
dba_chat_list_set_current (DbaChatList *self, const char *id)
{
  mark_current (self, FALSE);
  g_free (self->current);
  self->current = g_strdup (id);
  mark_current (self, TRUE);
}
