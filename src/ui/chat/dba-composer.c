#include "ui/chat/dba-composer.h"

#include "app/dba-core-skills.h"
#include "app/dba-text.h"
#include "ui/chat/dba-chat-widgets.h"
#include "ui/chat/dba-completion.h"
#include "ui/common/dba-widgets.h"

#define MAX_HISTORY 200

struct _DbaComposer
{
  AdwBin parent_instance;

  GtkWidget *edit_bar;
  GtkScrolledWindow *suggestions;
  GtkListBox *suggestion_list;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  GtkLabel *placeholder;
  DbaRoleButton *role_button;
  DbaModelButton *model_button;
  GtkWidget *send_button;
  GtkWidget *stop_button;

  DbaCore *core;
  DbaSkills *skills; /* as they were when a command was last begun, or NULL */
  DbaCatalog *catalog;
  GPtrArray *completions; /* NULL while none show */
  guint n_replaced;

  GPtrArray *history;
  guint n_back;      /* how far into it the arrow keys have gone */
  char *unsent;      /* what they went back from */
  char *before_edit; /* NULL unless a question is being edited */
};

G_DEFINE_FINAL_TYPE (DbaComposer, dba_composer, ADW_TYPE_BIN)

static GParamSpec *has_text_property;

static char *
dup_whole_text (DbaComposer *self)
{
  char *text = NULL;

  g_object_get (self->buffer, "text", &text, NULL);

  return text;
}

static void
get_cursor (DbaComposer *self, GtkTextIter *cursor)
{
  gtk_text_buffer_get_iter_at_mark (self->buffer, cursor,
                                    gtk_text_buffer_get_insert (self->buffer));
}

static void
hide_suggestions (DbaComposer *self)
{
  g_clear_pointer (&self->completions, g_ptr_array_unref);
  gtk_widget_hide (GTK_WIDGET (self->suggestions));
  dba_widget_empty (self->suggestion_list);
}

static int
get_selected (DbaComposer *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->suggestion_list);

  return row != NULL ? gtk_list_box_row_get_index (row) : 0;
}

static void
select_suggestion (DbaComposer *self, int index)
{
  int n = self->completions->len;
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->suggestion_list, (index + n) % n);
  graphene_rect_t bounds;

  gtk_list_box_select_row (self->suggestion_list, row);
  if (gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->suggestion_list), &bounds))
    gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (self->suggestions),
                               bounds.origin.y, bounds.origin.y + bounds.size.height + 12);
}

static void
show_suggestions (DbaComposer *self)
{
  g_autoptr (GPtrArray) completions = NULL;
  g_autofree char *typed = NULL;
  GtkTextIter start, cursor;

  hide_suggestions (self);
  gtk_text_buffer_get_start_iter (self->buffer, &start);
  get_cursor (self, &cursor);
  typed = gtk_text_iter_get_text (&start, &cursor);
  completions = dba_chat_complete (typed, self->catalog, self->skills, &self->n_replaced);
  if (completions->len == 0)
    return;

  for (guint i = 0; i < completions->len; i++)
    {
      DbaCompletion *completion = completions->pdata[i];
      g_autofree char *detail = dba_text_shorten (completion->detail, 100);
      GtkWidget *row = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 12, "");

      dba_chat_box_add (row, dba_chat_line_new (completion->text, "heading"));
      dba_chat_box_add (row, dba_chat_line_new (detail, "dim-label"));
      gtk_list_box_append (self->suggestion_list, row);
    }

  self->completions = g_steal_pointer (&completions);
  gtk_widget_show (GTK_WIDGET (self->suggestions));
  select_suggestion (self, 0);
}

static void
skills_cb (GObject *core, GAsyncResult *result, gpointer data)
{
  g_autoptr (DbaComposer) self = data;
  g_autoptr (DbaSkills) before = self->skills;

  self->skills = dba_core_load_skills_finish (DBA_CORE (core), result);
  if (gtk_widget_get_mapped (GTK_WIDGET (self)) && self->completions != NULL
      && (before == NULL || before->all->len != self->skills->all->len))
    show_suggestions (self);
}

static void
load_skills (DbaComposer *self)
{
  dba_core_load_skills_async (self->core, NULL, skills_cb, g_object_ref (self));
}

static void
update_suggestions (DbaComposer *self)
{
  show_suggestions (self);
  if (self->core != NULL && self->completions != NULL
      && gtk_text_buffer_get_char_count (self->buffer) == 1)
    load_skills (self);
}

/* Returns: whether it was typed in full already. */
static gboolean
accept_suggestion (DbaComposer *self, int index)
{
  g_autofree char *text = g_strdup (((DbaCompletion *) self->completions->pdata[index])->text);
  g_autofree char *typed = NULL;
  GtkTextIter start, cursor;

  get_cursor (self, &cursor);
  start = cursor;
  gtk_text_iter_backward_chars (&start, self->n_replaced);
  typed = gtk_text_iter_get_text (&start, &cursor);

  gtk_text_buffer_begin_user_action (self->buffer);
  gtk_text_buffer_delete (self->buffer, &start, &cursor);
  gtk_text_buffer_insert_at_cursor (self->buffer, text, -1);
  gtk_text_buffer_insert_at_cursor (self->buffer, " ", -1);
  gtk_text_buffer_end_user_action (self->buffer);

  return g_str_equal (typed, text);
}

static void
row_activated_cb (DbaComposer *self, GtkListBoxRow *row)
{
  accept_suggestion (self, gtk_list_box_row_get_index (row));
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

static void
changed_cb (DbaComposer *self)
{
  gtk_widget_set_visible (GTK_WIDGET (self->placeholder),
                          gtk_text_buffer_get_char_count (self->buffer) == 0);
  self->n_back = 0;
  g_object_notify_by_pspec (G_OBJECT (self), has_text_property);
}

/* The arrow keys recall from an empty composer, and go on until what they brought is changed. In
 * text that the person typed they move the cursor, until it can go no further. */
static gboolean
recall (DbaComposer *self, gboolean older)
{
  guint n_back = older ? self->n_back + 1 : self->n_back - 1;
  GtkTextIter cursor;

  get_cursor (self, &cursor);
  if (n_back > self->history->len || self->before_edit != NULL
      || (self->n_back == 0 && gtk_text_view_backward_display_line (self->view, &cursor)))
    return GDK_EVENT_PROPAGATE;

  if (self->n_back == 0)
    {
      g_free (self->unsent);
      self->unsent = dup_whole_text (self);
    }

  dba_composer_set_text (self, n_back > 0 ? self->history->pdata[self->history->len - n_back]
                                          : self->unsent);
  self->n_back = n_back;

  return GDK_EVENT_STOP;
}

static gboolean
activate (DbaComposer *self, const char *action)
{
  gtk_widget_activate_action (GTK_WIDGET (self), action, NULL);

  return GDK_EVENT_STOP;
}

static gboolean
press_in_suggestions (DbaComposer *self, guint key)
{
  gboolean is_command = *((DbaCompletion *) self->completions->pdata[0])->text == '/';

  if (key == GDK_KEY_Up || key == GDK_KEY_Down)
    select_suggestion (self, get_selected (self) + (key == GDK_KEY_Up ? -1 : 1));
  else if (key == GDK_KEY_Escape)
    hide_suggestions (self);
  else if (accept_suggestion (self, get_selected (self)) && is_command && key == GDK_KEY_Return)
    activate (self, "chat.send");

  return GDK_EVENT_STOP;
}

static gboolean
key_pressed_cb (GtkEventController *keys, guint pressed, guint code, GdkModifierType state,
                DbaComposer *self)
{
  guint key =
      pressed == GDK_KEY_KP_Enter || pressed == GDK_KEY_ISO_Enter ? GDK_KEY_Return : pressed;
  gboolean arrow = key == GDK_KEY_Up || key == GDK_KEY_Down;

  if ((state & (GDK_SHIFT_MASK | GDK_ALT_MASK)) != 0
      || !(arrow || key == GDK_KEY_Return || key == GDK_KEY_Tab || key == GDK_KEY_Escape))
    return GDK_EVENT_PROPAGATE;

  /* An input method picks its candidates with these same keys. */
  if (gtk_text_view_im_context_filter_keypress (self->view,
                                                gtk_event_controller_get_current_event (keys)))
    return GDK_EVENT_STOP;

  if (self->completions != NULL)
    return press_in_suggestions (self, key);
  if (arrow)
    return recall (self, key == GDK_KEY_Up);
  if (key == GDK_KEY_Return)
    return activate (self, "chat.send");
  if (key == GDK_KEY_Escape && self->before_edit != NULL)
    return activate (self, "chat.cancel-edit");

  return GDK_EVENT_PROPAGATE;
}

/* The whole card looks like the field, so a click anywhere on it is for the field. */
static void
released_cb (GtkWidget *self)
{
  gtk_widget_grab_focus (self);
}

static gboolean
dba_composer_grab_focus (GtkWidget *widget)
{
  return gtk_widget_grab_focus (GTK_WIDGET (DBA_COMPOSER (widget)->view));
}

static void
dba_composer_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean (value, dba_composer_has_text (DBA_COMPOSER (object)));
}

static void
dba_composer_finalize (GObject *object)
{
  DbaComposer *self = DBA_COMPOSER (object);

  g_clear_object (&self->core);
  g_clear_pointer (&self->skills, dba_skills_unref);
  g_clear_pointer (&self->catalog, dba_catalog_unref);
  g_clear_pointer (&self->completions, g_ptr_array_unref);
  g_ptr_array_unref (self->history);
  g_free (self->unsent);
  g_free (self->before_edit);

  G_OBJECT_CLASS (dba_composer_parent_class)->finalize (object);
}

static void
dba_composer_class_init (DbaComposerClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->finalize = dba_composer_finalize;
  object_class->get_property = dba_composer_get_property;
  widget_class->grab_focus = dba_composer_grab_focus;

  has_text_property = g_param_spec_boolean ("has-text", NULL, NULL, FALSE, G_PARAM_READABLE);
  g_object_class_install_property (object_class, 1, has_text_property);

  g_type_ensure (DBA_TYPE_MODEL_BUTTON);
  g_type_ensure (DBA_TYPE_ROLE_BUTTON);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/chat/dba-composer.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaComposer, edit_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaComposer, suggestions);
  gtk_widget_class_bind_template_child (widget_class, DbaComposer, suggestion_list);
  gtk_widget_class_bind_template_child (widget_class, DbaComposer, view);
  gtk_widget_class_bind_template_child (widget_class, DbaComposer, buffer);
  gtk_widget_class_bind_template_child (widget_class, DbaComposer, placeholder);
  gtk_widget_class_bind_template_child (widget_class, DbaComposer, model_button);
  gtk_widget_class_bind_template_child (widget_class, DbaComposer, role_button);
  gtk_widget_class_bind_template_child (widget_class, DbaComposer, send_button);
  gtk_widget_class_bind_template_child (widget_class, DbaComposer, stop_button);
  gtk_widget_class_bind_template_callback (widget_class, changed_cb);
  gtk_widget_class_bind_template_callback (widget_class, key_pressed_cb);
  gtk_widget_class_bind_template_callback (widget_class, released_cb);
  gtk_widget_class_bind_template_callback (widget_class, row_activated_cb);
  gtk_widget_class_bind_template_callback (widget_class, update_suggestions);
}

static void
dba_composer_init (DbaComposer *self)
{
  self->history = g_ptr_array_new_with_free_func (g_free);
  gtk_widget_init_template (GTK_WIDGET (self));
}

DbaModelButton *
dba_composer_get_model_button (DbaComposer *self)
{
  return self->model_button;
}

DbaRoleButton *
dba_composer_get_role_button (DbaComposer *self)
{
  return self->role_button;
}

char *
dba_composer_dup_text (DbaComposer *self)
{
  return g_strstrip (dup_whole_text (self));
}

gboolean
dba_composer_has_text (DbaComposer *self)
{
  g_autofree char *text = dba_composer_dup_text (self);

  return *text != '\0';
}

void
dba_composer_set_text (DbaComposer *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);

  gtk_text_buffer_set_text (self->buffer, valid, -1);
  hide_suggestions (self);
}

void
dba_composer_insert (DbaComposer *self, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid (text, -1);
  GtkTextIter before;

  get_cursor (self, &before);
  if (*valid != '\0' && gtk_text_iter_backward_char (&before)
      && !g_unichar_isspace (gtk_text_iter_get_char (&before)))
    gtk_text_buffer_insert_at_cursor (self->buffer, " ", -1);
  gtk_text_buffer_insert_at_cursor (self->buffer, valid, -1);
  hide_suggestions (self);
}

void
dba_composer_restore (DbaComposer *self, const char *text)
{
  g_autofree char *since = dba_composer_dup_text (self);
  g_autofree char *both = g_strjoin ("\n", text, since, NULL);

  dba_composer_set_text (self, *since == '\0' || g_str_equal (since, text) ? text : both);
}

void
dba_composer_remember (DbaComposer *self, const char *text)
{
  guint index = 0;

  if (g_ptr_array_find_with_equal_func (self->history, text, g_str_equal, &index)
      || self->history->len == MAX_HISTORY)
    g_ptr_array_remove_index (self->history, self->history->len > index ? index : 0);

  g_ptr_array_add (self->history, g_strdup (text));
  self->n_back = 0;
}

void
dba_composer_remember_older (DbaComposer *self, const char *text)
{
  if (self->history->len < MAX_HISTORY
      && !g_ptr_array_find_with_equal_func (self->history, text, g_str_equal, NULL))
    g_ptr_array_insert (self->history, 0, g_strdup (text));
}

void
dba_composer_set_placeholder (DbaComposer *self, const char *text)
{
  gtk_label_set_text (self->placeholder, text);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_PLACEHOLDER,
                                  text, -1);
}

void
dba_composer_set_core (DbaComposer *self, DbaCore *core)
{
  g_set_object (&self->core, core);
  load_skills (self);
}

void
dba_composer_set_catalog (DbaComposer *self, DbaCatalog *catalog)
{
  g_clear_pointer (&self->catalog, dba_catalog_unref);
  self->catalog = catalog != NULL ? dba_catalog_ref (catalog) : NULL;
}

void
dba_composer_set_busy (DbaComposer *self, gboolean busy)
{
  gtk_widget_set_visible (self->send_button, !busy);
  gtk_widget_set_visible (self->stop_button, busy);
}

void
dba_composer_begin_edit (DbaComposer *self, const char *question)
{
  if (self->before_edit == NULL)
    self->before_edit = dup_whole_text (self);

  dba_composer_set_text (self, question);
  gtk_widget_show (self->edit_bar);
  gtk_widget_grab_focus (GTK_WIDGET (self));
}

void
dba_composer_end_edit (DbaComposer *self)
{
  g_autofree char *text = g_steal_pointer (&self->before_edit);

  if (text != NULL)
    dba_composer_set_text (self, text);
  gtk_widget_hide (self->edit_bar);
}
