#include "ui/tuning/dba-sql-field.h"

#include "base/dba-json.h"
#include "ui/editor/dba-sql-view.h"
#include "ui/theme/dba-theme.h"

#define MIN_HEIGHT 64
#define MAX_HEIGHT 240
#define PADDING 12

struct _DbaSqlField
{
  AdwBin parent_instance;
  DbaSqlView *view;
  JsonObject *state;
  const char *member;
  char *text;
};

G_DEFINE_FINAL_TYPE (DbaSqlField, dba_sql_field, ADW_TYPE_BIN)

static guint changed_signal;

static GtkTextBuffer *
get_buffer (DbaSqlField *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self->view));
}

static void
buffer_changed_cb (DbaSqlField *self, GtkTextBuffer *buffer)
{
  g_free (self->text);
  g_object_get (buffer, "text", &self->text, NULL);
  dba_json_set_string (self->state, self->member, g_strstrip (self->text));
  g_signal_emit (self, changed_signal, 0);
}

static void
dba_sql_field_finalize (GObject *object)
{
  DbaSqlField *self = DBA_SQL_FIELD (object);

  g_clear_pointer (&self->state, json_object_unref);
  g_free (self->text);

  G_OBJECT_CLASS (dba_sql_field_parent_class)->finalize (object);
}

static void
dba_sql_field_class_init (DbaSqlFieldClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_sql_field_finalize;
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "sqlfield");
  changed_signal = g_signal_new ("changed", DBA_TYPE_SQL_FIELD, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 0);
}

static void
dba_sql_field_init (DbaSqlField *self)
{
  self->view = g_object_new (DBA_TYPE_SQL_VIEW, NULL);
  g_object_set (self->view, "monospace", TRUE, "auto-indent", TRUE, "wrap-mode", GTK_WRAP_WORD_CHAR,
                "accepts-tab", FALSE, "top-margin", PADDING, "bottom-margin", PADDING,
                "left-margin", PADDING, "right-margin", PADDING, NULL);

  gtk_widget_add_css_class (GTK_WIDGET (self->view), "sql-editor");
  gtk_widget_set_overflow (GTK_WIDGET (self), GTK_OVERFLOW_HIDDEN);
  gtk_widget_add_css_class (GTK_WIDGET (self), "card");
  adw_bin_set_child (ADW_BIN (self),
                     g_object_new (GTK_TYPE_SCROLLED_WINDOW, "child", self->view,
                                   "hscrollbar-policy", GTK_POLICY_EXTERNAL, "max-content-height",
                                   MAX_HEIGHT, "min-content-height", MIN_HEIGHT,
                                   "propagate-natural-height", TRUE, NULL));
}

void
dba_sql_field_bind (DbaSqlField *self, DbaGuard *guard, JsonObject *state, const char *member,
                    const char *label)
{
  self->state = json_object_ref (state);
  self->member = member;
  self->text = g_strstrip (g_utf8_make_valid (dba_json_get_string (state, member) ?: "", -1));

  dba_sql_view_set_database (self->view, guard);
  dba_theme_bind_buffer (GTK_SOURCE_BUFFER (get_buffer (self)));
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->view), GTK_ACCESSIBLE_PROPERTY_LABEL, label,
                                  -1);
  gtk_text_buffer_set_text (get_buffer (self), self->text, -1);
  g_signal_connect_object (get_buffer (self), "changed", G_CALLBACK (buffer_changed_cb), self,
                           G_CONNECT_SWAPPED);
}

const char *
dba_sql_field_get_text (DbaSqlField *self)
{
  return self->text != NULL && *self->text != '\0' ? self->text : NULL;
}

void
dba_sql_field_set_text (DbaSqlField *self, const char *text)
{
  GtkTextBuffer *buffer = get_buffer (self);
  GtkTextIter start;
  GtkTextIter end;

  if (g_strcmp0 (text, self->text) == 0)
    return;

  gtk_text_buffer_begin_user_action (buffer);
  gtk_text_buffer_get_bounds (buffer, &start, &end);
  gtk_text_buffer_delete (buffer, &start, &end);
  gtk_text_buffer_insert (buffer, &start, text, -1);
  gtk_text_buffer_end_user_action (buffer);
}
