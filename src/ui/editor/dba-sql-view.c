#include "ui/editor/dba-sql-view.h"

#include "base/dba-task.h"
#include "db/dba-engine.h"
#include "sql/dba-tidy.h"
#include "ui/common/dba-cancel.h"
#include "ui/editor/dba-language.h"
#include "ui/editor/dba-sql-completer.h"
#include "ui/editor/dba-sql-edits.h"

#include <glib/gi18n.h>

#define PARSE_DELAY_MS 200

/* A longer text is taken apart only when it is run. */
#define MAX_PARSED_CHARS 1000000

struct _DbaSqlView
{
  GtkSourceView parent_instance;

  const DbaDialect *dialect;
  DbaScript *script; /* a moment behind the text; or NULL */
  GtkTextTag *error_tag;
  GCancellable *cancellable;
  guint revision;
  guint parse_id;
};

G_DEFINE_FINAL_TYPE (DbaSqlView, dba_sql_view, GTK_SOURCE_TYPE_VIEW)

static guint parsed_signal;

typedef struct
{
  const DbaDialect *dialect;
  char *text;
  DbaPlace origin;
  DbaPlace cursor;
  gboolean at_cursor;
  guint revision;
} Reading;

static GtkTextBuffer *
get_buffer (DbaSqlView *self)
{
  return gtk_text_view_get_buffer (GTK_TEXT_VIEW (self));
}

static DbaPlace
get_place (const GtkTextIter *iter)
{
  return (DbaPlace){ gtk_text_iter_get_offset (iter), gtk_text_iter_get_line (iter) };
}

static Reading *
reading_new (DbaSqlView *self, DbaExtent extent)
{
  Reading *reading = g_new0 (Reading, 1);
  GtkTextIter start, end;
  gboolean has_selection = gtk_text_buffer_get_selection_bounds (get_buffer (self), &start, &end);

  reading->cursor = get_place (&start);
  reading->at_cursor = extent == DBA_EXTENT_CURRENT && !has_selection;
  if (extent == DBA_EXTENT_ALL || !has_selection)
    gtk_text_buffer_get_bounds (get_buffer (self), &start, &end);

  reading->dialect = self->dialect;
  reading->text = gtk_text_iter_get_text (&start, &end);
  reading->origin = get_place (&start);
  reading->revision = self->revision;

  return reading;
}

static void
reading_free (gpointer data)
{
  g_free (((Reading *) data)->text);
  g_free (data);
}

static void
read_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Reading *reading = data;
  DbaExcerpt *excerpt = g_new0 (DbaExcerpt, 1);

  excerpt->script = dba_script_new (reading->dialect, reading->text, reading->origin);
  excerpt->count = excerpt->script->n_statements;
  excerpt->revision = reading->revision;
  if (reading->at_cursor && excerpt->count > 0)
    {
      excerpt->first = dba_script_find_statement (excerpt->script, reading->cursor);
      excerpt->count = 1;
    }

  g_task_return_pointer (task, excerpt, (GDestroyNotify) dba_excerpt_free);
}

static void
parsed_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaSqlView *self = DBA_SQL_VIEW (source);
  g_autoptr (DbaExcerpt) excerpt = dba_sql_view_read_finish (self, result);

  if (excerpt == NULL || excerpt->revision != self->revision)
    return;

  g_clear_pointer (&self->script, dba_script_unref);
  self->script = dba_script_ref (excerpt->script);
  gtk_widget_queue_draw (GTK_WIDGET (self));
  g_signal_emit (self, parsed_signal, 0, self->script);
}

static gboolean
parse_timeout_cb (gpointer data)
{
  DbaSqlView *self = data;

  self->parse_id = 0;
  if (gtk_text_buffer_get_char_count (get_buffer (self)) <= MAX_PARSED_CHARS)
    dba_sql_view_read_async (self, DBA_EXTENT_ALL, parsed_cb, NULL);
  else
    g_clear_pointer (&self->script, dba_script_unref);

  return G_SOURCE_REMOVE;
}

static void
text_changed_cb (DbaSqlView *self)
{
  self->revision++;
  dba_sql_view_mark_error (self, 0, 0);
  g_clear_handle_id (&self->parse_id, g_source_remove);
  self->parse_id = g_timeout_add (PARSE_DELAY_MS, parse_timeout_cb, self);
}

/* Among several statements, a bar in the margin shows which one the cursor stands for. */
static void
dba_sql_view_snapshot_layer (GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  DbaSqlView *self = DBA_SQL_VIEW (view);
  const DbaScriptStatement *statement = NULL;
  GtkTextIter iter;
  GdkRGBA accent;
  int top = 0, bottom = 0, height = 0;

  GTK_TEXT_VIEW_CLASS (dba_sql_view_parent_class)->snapshot_layer (view, layer, snapshot);

  if (layer != GTK_TEXT_VIEW_LAYER_ABOVE_TEXT || self->script == NULL
      || self->script->n_statements < 2
      || gtk_text_buffer_get_selection_bounds (get_buffer (self), &iter, NULL))
    return;

  statement =
      &self->script->statements[dba_script_find_statement (self->script, get_place (&iter))];
  gtk_text_buffer_get_iter_at_line (get_buffer (self), &iter, statement->start.line);
  gtk_text_view_get_line_yrange (view, &iter, &top, NULL);
  gtk_text_buffer_get_iter_at_line (get_buffer (self), &iter, statement->end.line);
  gtk_text_view_get_line_yrange (view, &iter, &bottom, &height);

  G_GNUC_BEGIN_IGNORE_DEPRECATIONS
  if (gtk_style_context_lookup_color (gtk_widget_get_style_context (GTK_WIDGET (self)),
                                      "accent_bg_color", &accent))
    gtk_snapshot_append_color (snapshot, &accent,
                               &GRAPHENE_RECT_INIT (0, top, 3, bottom + height - top));
  G_GNUC_END_IGNORE_DEPRECATIONS
}

static void
toggle_comment_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaSqlView *self = DBA_SQL_VIEW (widget);

  dba_sql_edits_toggle_comment (get_buffer (self), self->dialect);
}

static void
tidy_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Reading *reading = data;

  g_task_return_pointer (task, dba_sql_tidy (reading->dialect, reading->text), g_free);
}

static void
tidied_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  DbaSqlView *self = DBA_SQL_VIEW (source);
  const Reading *reading = g_task_get_task_data (G_TASK (result));
  g_autofree char *tidy = g_task_propagate_pointer (G_TASK (result), NULL);
  int start = reading->origin.offset;

  if (tidy != NULL && reading->revision == self->revision && !g_str_equal (tidy, reading->text))
    dba_sql_edits_replace (get_buffer (self), start, start + g_utf8_strlen (reading->text, -1),
                           tidy);
}

static void
format_cb (GtkWidget *widget, const char *action, GVariant *parameter)
{
  DbaSqlView *self = DBA_SQL_VIEW (widget);

  if (gtk_text_view_get_editable (GTK_TEXT_VIEW (self)))
    dba_task_run (self, tidy_worker, reading_new (self, DBA_EXTENT_CURRENT), reading_free,
                  self->cancellable, tidied_cb, NULL);
}

/* GtkSourceView's line numbers hold their view, and so do the lines that its gutter last drew. A
 * closed editor would keep its text, and its database open, for good. An empty gutter forgets those
 * lines as it is drawn. */
static void
parent_destroyed_cb (GtkSourceView *view)
{
  g_autoptr (GtkSourceView) kept = g_object_ref (view);
  g_autoptr (GtkSnapshot) unseen = gtk_snapshot_new ();
  GtkWidget *gutter = GTK_WIDGET (gtk_source_view_get_gutter (kept, GTK_TEXT_WINDOW_LEFT));
  GtkWidget *numbers = gtk_widget_get_first_child (gutter);

  if (numbers == NULL)
    return;

  gtk_source_gutter_remove (GTK_SOURCE_GUTTER (gutter), GTK_SOURCE_GUTTER_RENDERER (numbers));
  GTK_WIDGET_GET_CLASS (gutter)->snapshot (gutter, unseen);
}

static void
dba_sql_view_dispose (GObject *object)
{
  DbaSqlView *self = DBA_SQL_VIEW (object);

  dba_cancel_and_clear (&self->cancellable);
  g_clear_handle_id (&self->parse_id, g_source_remove);
  g_clear_pointer (&self->script, dba_script_unref);

  G_OBJECT_CLASS (dba_sql_view_parent_class)->dispose (object);
}

static void
dba_sql_view_class_init (DbaSqlViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_sql_view_dispose;
  GTK_TEXT_VIEW_CLASS (klass)->snapshot_layer = dba_sql_view_snapshot_layer;

  parsed_signal = g_signal_new ("parsed", DBA_TYPE_SQL_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 1, G_TYPE_POINTER);

  gtk_widget_class_install_action (widget_class, "sql.toggle-comment", NULL, toggle_comment_cb);
  gtk_widget_class_install_action (widget_class, "sql.format", NULL, format_cb);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_F, GDK_CONTROL_MASK | GDK_SHIFT_MASK,
                                       "sql.format", NULL);
}

static void
dba_sql_view_init (DbaSqlView *self)
{
  GtkSourceSpaceDrawer *drawer = gtk_source_view_get_space_drawer (GTK_SOURCE_VIEW (self));
  GtkEventController *keys = gtk_shortcut_controller_new ();

  /* As a binding of the class, it would take turns with GtkTextView's own, which selects all. */
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut (
      GTK_SHORTCUT_CONTROLLER (keys),
      gtk_shortcut_new (gtk_keyval_trigger_new (GDK_KEY_slash, GDK_CONTROL_MASK),
                        gtk_named_action_new ("sql.toggle-comment")));
  gtk_widget_add_controller (GTK_WIDGET (self), keys);

  /* Web pages put them in what is copied, and no engine takes them for space. */
  gtk_source_space_drawer_set_types_for_locations (drawer, GTK_SOURCE_SPACE_LOCATION_ALL,
                                                   GTK_SOURCE_SPACE_TYPE_NBSP);
  gtk_source_space_drawer_set_enable_matrix (drawer, TRUE);

  self->cancellable = g_cancellable_new ();
  self->dialect = DBA_DIALECT_ANY_STRINGS;
}

void
dba_sql_view_set_database (DbaSqlView *self, DbaGuard *guard)
{
  GtkTextBuffer *buffer = get_buffer (self);

  g_return_if_fail (self->error_tag == NULL);

  self->error_tag =
      gtk_text_buffer_create_tag (buffer, NULL, "underline", PANGO_UNDERLINE_ERROR,
                                  "underline-rgba", &(GdkRGBA){ 0.93F, 0.2F, 0.23F, 1 },
                                  "background-rgba", &(GdkRGBA){ 0.93F, 0.2F, 0.23F, 0.15F }, NULL);
  g_signal_connect_object (buffer, "changed", G_CALLBACK (text_changed_cb), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (buffer, "notify::cursor-position", G_CALLBACK (gtk_widget_queue_draw),
                           self, G_CONNECT_SWAPPED);
  g_signal_connect_object (gtk_widget_get_parent (GTK_WIDGET (self)), "destroy",
                           G_CALLBACK (parent_destroyed_cb), self, G_CONNECT_SWAPPED);

  if (guard != NULL)
    self->dialect = dba_connection_get_engine (dba_guard_get_connection (guard))->dialect;
  gtk_source_buffer_set_language (GTK_SOURCE_BUFFER (buffer), dba_language_get_sql (self->dialect));
  dba_sql_completer_attach (GTK_SOURCE_VIEW (self), self->dialect, guard);
}

const DbaDialect *
dba_sql_view_get_dialect (DbaSqlView *self)
{
  return self->dialect;
}

void
dba_excerpt_free (DbaExcerpt *self)
{
  dba_script_unref (self->script);
  g_free (self);
}

void
dba_sql_view_read_async (DbaSqlView *self, DbaExtent extent, GAsyncReadyCallback callback,
                         gpointer user_data)
{
  dba_task_run (self, read_worker, reading_new (self, extent), reading_free, self->cancellable,
                callback, user_data);
}

DbaExcerpt *
dba_sql_view_read_finish (DbaSqlView *self, GAsyncResult *result)
{
  g_return_val_if_fail (g_task_is_valid (result, self), NULL);

  return g_task_propagate_pointer (G_TASK (result), NULL);
}

guint
dba_sql_view_get_revision (DbaSqlView *self)
{
  return self->revision;
}

void
dba_sql_view_mark_error (DbaSqlView *self, int start, int end)
{
  GtkTextBuffer *buffer = get_buffer (self);
  g_autofree char *marked = NULL;
  g_autofree char *description = NULL;
  GtkTextIter from, to;

  gtk_accessible_reset_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION);
  gtk_text_buffer_get_bounds (buffer, &from, &to);
  gtk_text_buffer_remove_tag (buffer, self->error_tag, &from, &to);
  if (start == end)
    return;

  gtk_text_buffer_get_iter_at_offset (buffer, &from, start);
  gtk_text_buffer_get_iter_at_offset (buffer, &to, end);
  gtk_text_buffer_apply_tag (buffer, self->error_tag, &from, &to);
  gtk_text_view_scroll_to_iter (GTK_TEXT_VIEW (self), &from, 0.1, FALSE, 0, 0);

  marked = gtk_text_iter_get_text (&from, &to);
  description =
      g_strdup_printf (_ ("Error on line %d, at “%s”"), gtk_text_iter_get_line (&from) + 1, marked);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                  description, -1);
}

void
dba_sql_view_go_to (DbaSqlView *self, int offset)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_offset (get_buffer (self), &iter, offset);
  gtk_text_buffer_place_cursor (get_buffer (self), &iter);
  gtk_text_view_scroll_mark_onscreen (GTK_TEXT_VIEW (self),
                                      gtk_text_buffer_get_insert (get_buffer (self)));
}
