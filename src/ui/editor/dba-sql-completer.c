#include "ui/editor/dba-sql-completer.h"

#include "app/dba-suggest.h"
#include "base/dba-task.h"
#include "sql/dba-lexer.h"
#include "ui/editor/dba-sql-edits.h"

#define MAX_PROPOSALS 100

/* How much of the text is read, on each side of the cursor. */
#define REACH_CHARS 30000

static const char *const icons[] = {
  [DBA_SUGGESTION_JOIN] = "dba-link-symbolic",
  [DBA_SUGGESTION_COLUMN] = "dba-column-symbolic",
  [DBA_SUGGESTION_KEY_COLUMN] = "dba-key-symbolic",
  [DBA_SUGGESTION_ALIAS] = "dba-table-symbolic",
  [DBA_SUGGESTION_TABLE] = "dba-table-symbolic",
  [DBA_SUGGESTION_VIEW] = "dba-view-symbolic",
  [DBA_SUGGESTION_SCHEMA] = "dba-database-symbolic",
  [DBA_SUGGESTION_FUNCTION] = "dba-routine-symbolic",
  [DBA_SUGGESTION_KEYWORD] = NULL,
};

#define DBA_TYPE_PROPOSAL (dba_proposal_get_type ())
G_DECLARE_FINAL_TYPE (DbaProposal, dba_proposal, DBA, PROPOSAL, GObject)

struct _DbaProposal
{
  GObject parent_instance;

  GPtrArray *owner;
  const DbaSuggestion *suggestion;
};

G_DEFINE_FINAL_TYPE_WITH_CODE (DbaProposal, dba_proposal, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROPOSAL, NULL))

static void
dba_proposal_finalize (GObject *object)
{
  g_ptr_array_unref (DBA_PROPOSAL (object)->owner);

  G_OBJECT_CLASS (dba_proposal_parent_class)->finalize (object);
}

static void
dba_proposal_class_init (DbaProposalClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_proposal_finalize;
}

static void
dba_proposal_init (DbaProposal *self)
{
}

struct _DbaSqlCompleter
{
  GObject parent_instance;

  const DbaDialect *dialect;
  DbaGuard *guard;
  gboolean choosing; /* the person has turned to the list since the last key typed */
};

static void provider_init (GtkSourceCompletionProviderInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (DbaSqlCompleter, dba_sql_completer, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (GTK_SOURCE_TYPE_COMPLETION_PROVIDER,
                                                      provider_init))

static char *
dup_text_before (const GtkTextIter *iter)
{
  GtkTextIter start = *iter;

  gtk_text_iter_backward_chars (&start, REACH_CHARS);
  return gtk_text_iter_get_text (&start, iter);
}

/* The word at the cursor, with the quotes round it if it has been begun as a quoted name. */
static void
get_word_bounds (DbaSqlCompleter *self, GtkSourceCompletionContext *context, GtkTextIter *start,
                 GtkTextIter *end)
{
  g_autofree char *before = NULL;
  DbaToken last = { 0 };
  DbaLexer lexer;

  gtk_source_completion_context_get_bounds (context, start, end);
  before = dup_text_before (start);
  dba_lexer_init (&lexer, self->dialect, before, -1);
  while (dba_lexer_next (&lexer, &last))
    continue;

  if (last.kind != DBA_TOKEN_QUOTED_NAME || last.length != 1)
    return;

  gtk_text_iter_backward_char (start);
  if (gtk_text_iter_get_char (end) == (gunichar) (*last.start == '[' ? ']' : *last.start))
    gtk_text_iter_forward_char (end);
}

static void
suggest_worker (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  DbaSqlCompleter *self = source;
  char **sides = data;
  g_autoptr (DbaCatalog) catalog = NULL;

  /* The schema pane reports a catalog that cannot be read. Keywords need none. */
  if (self->guard != NULL)
    catalog = dba_connection_load_catalog (dba_guard_get_connection (self->guard), FALSE,
                                           cancellable, NULL);

  g_task_return_pointer (task, dba_suggest (self->dialect, catalog, sides[0], sides[1]),
                         (GDestroyNotify) g_ptr_array_unref);
}

static void
populate_async (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
                GCancellable *cancellable, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (provider, cancellable, callback, user_data);
  char **sides = g_new0 (char *, 3);
  GtkTextIter start, end, limit;

  get_word_bounds (DBA_SQL_COMPLETER (provider), context, &start, &end);
  limit = end;
  gtk_text_iter_forward_chars (&limit, REACH_CHARS);
  sides[0] = dup_text_before (&start);
  sides[1] = gtk_text_iter_get_text (&end, &limit);

  /* Lent: the callback's own data keeps the context alive. */
  g_object_set_data (G_OBJECT (task), "context", context);
  g_task_set_task_data (task, sides, (GDestroyNotify) g_strfreev);
  g_task_run_in_thread (task, suggest_worker);
}

static gboolean
is_complete (const DbaSuggestion *suggestion, const char *typed)
{
  return g_ascii_strcasecmp (g_utf8_offset_to_pointer (suggestion->sql, suggestion->n_replaced),
                             typed)
         == 0;
}

static void
refilter (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
          GListModel *model)
{
  GPtrArray *all = g_object_get_data (G_OBJECT (model), "suggestions");
  g_autofree char *typed = gtk_source_completion_context_get_word (context);
  g_autoptr (GPtrArray) matches = dba_suggestions_filter (all, typed, MAX_PROPOSALS);
  g_autoptr (GPtrArray) proposals = g_ptr_array_new_with_free_func (g_object_unref);

  /* A number is no name, and a word that is complete needs no help. */
  if (g_ascii_isdigit (*typed) || (matches->len == 1 && is_complete (matches->pdata[0], typed)))
    g_ptr_array_set_size (matches, 0);

  for (guint i = 0; i < matches->len; i++)
    {
      DbaProposal *proposal = g_object_new (DBA_TYPE_PROPOSAL, NULL);

      proposal->owner = g_ptr_array_ref (all);
      proposal->suggestion = matches->pdata[i];
      g_ptr_array_add (proposals, proposal);
    }

  g_list_store_splice (G_LIST_STORE (model), 0, g_list_model_get_n_items (model), proposals->pdata,
                       proposals->len);
}

static GListModel *
populate_finish (GtkSourceCompletionProvider *provider, GAsyncResult *result, GError **error)
{
  GPtrArray *all = g_task_propagate_pointer (G_TASK (result), error);
  GListModel *model = NULL;

  if (all == NULL)
    return NULL;

  model = G_LIST_MODEL (g_list_store_new (DBA_TYPE_PROPOSAL));
  g_object_set_data_full (G_OBJECT (model), "suggestions", all, (GDestroyNotify) g_ptr_array_unref);
  refilter (provider, g_object_get_data (G_OBJECT (result), "context"), model);

  return model;
}

/* A dot, the start of an operator or a step, or the space after ON, where a whole condition can be
 * offered. */
static gboolean
is_trigger (GtkSourceCompletionProvider *provider, const GtkTextIter *iter, gunichar typed)
{
  g_autofree char *last = NULL;
  GtkTextIter start = *iter;

  gtk_text_iter_backward_chars (&start, 4);
  last = gtk_text_iter_get_text (&start, iter);

  if (!dba_dialect_is_sql (DBA_SQL_COMPLETER (provider)->dialect))
    return typed == '.' || typed == '$' || g_str_has_suffix (last, "|> ");

  return typed == '.' || g_ascii_strcasecmp (last, " ON ") == 0;
}

static void
display (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
         GtkSourceCompletionProposal *proposal, GtkSourceCompletionCell *cell)
{
  const DbaSuggestion *suggestion = DBA_PROPOSAL (proposal)->suggestion;
  GtkSourceCompletionColumn column = gtk_source_completion_cell_get_column (cell);

  if (column == GTK_SOURCE_COMPLETION_COLUMN_ICON)
    gtk_source_completion_cell_set_icon_name (cell, icons[suggestion->kind]);
  else if (column == GTK_SOURCE_COMPLETION_COLUMN_TYPED_TEXT)
    gtk_source_completion_cell_set_text (cell, suggestion->sql);
  else
    gtk_source_completion_cell_set_text (
        cell, column == GTK_SOURCE_COMPLETION_COLUMN_AFTER ? suggestion->detail : NULL);
}

static void
activate (GtkSourceCompletionProvider *provider, GtkSourceCompletionContext *context,
          GtkSourceCompletionProposal *proposal)
{
  const DbaSuggestion *suggestion = DBA_PROPOSAL (proposal)->suggestion;
  GtkTextIter start, end;

  get_word_bounds (DBA_SQL_COMPLETER (provider), context, &start, &end);
  gtk_text_iter_backward_chars (&start, (int) suggestion->n_replaced);
  dba_sql_edits_replace (gtk_text_iter_get_buffer (&start), gtk_text_iter_get_offset (&start),
                         gtk_text_iter_get_offset (&end), suggestion->sql);
}

static void
provider_init (GtkSourceCompletionProviderInterface *iface)
{
  iface->populate_async = populate_async;
  iface->populate_finish = populate_finish;
  iface->refilter = refilter;
  iface->is_trigger = is_trigger;
  iface->display = display;
  iface->activate = activate;
}

static gboolean
key_pressed_cb (DbaSqlCompleter *self, guint key, guint code, GdkModifierType state,
                GtkEventController *keys)
{
  GtkWidget *view =
      gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (gtk_event_controller_get_widget (keys)));

  if ((key == GDK_KEY_Return || key == GDK_KEY_KP_Enter) && !self->choosing)
    gtk_source_completion_hide (gtk_source_view_get_completion (GTK_SOURCE_VIEW (view)));

  self->choosing = key == GDK_KEY_Up || key == GDK_KEY_Down || key == GDK_KEY_Page_Up
                   || key == GDK_KEY_Page_Down
                   || (key == GDK_KEY_space && (state & GDK_CONTROL_MASK) != 0);

  return GDK_EVENT_PROPAGATE;
}

static void
dba_sql_completer_finalize (GObject *object)
{
  g_clear_object (&DBA_SQL_COMPLETER (object)->guard);

  G_OBJECT_CLASS (dba_sql_completer_parent_class)->finalize (object);
}

static void
dba_sql_completer_class_init (DbaSqlCompleterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_sql_completer_finalize;
}

static void
dba_sql_completer_init (DbaSqlCompleter *self)
{
}

void
dba_sql_completer_attach (GtkSourceView *view, const DbaDialect *dialect, DbaGuard *guard)
{
  g_autoptr (DbaSqlCompleter) self = g_object_new (DBA_TYPE_SQL_COMPLETER, NULL);
  GtkSourceCompletion *completion = gtk_source_view_get_completion (view);
  GtkEventController *keys = gtk_event_controller_key_new ();

  self->dialect = dialect;
  g_set_object (&self->guard, guard);
  g_object_set (completion, "select-on-show", TRUE, "page-size", 7, NULL);
  gtk_source_completion_add_provider (completion, GTK_SOURCE_COMPLETION_PROVIDER (self));

  /* On the view itself, the list would get each key first. */
  gtk_event_controller_set_propagation_phase (keys, GTK_PHASE_CAPTURE);
  g_signal_connect_object (keys, "key-pressed", G_CALLBACK (key_pressed_cb), self,
                           G_CONNECT_SWAPPED);
  gtk_widget_add_controller (gtk_widget_get_parent (GTK_WIDGET (view)), keys);
}
