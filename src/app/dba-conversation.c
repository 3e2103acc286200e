#include "app/dba-conversation.h"

#include "app/dba-choice.h"
#include "app/dba-conversation-store.h"
#include "app/dba-core-mcp.h"
#include "app/dba-core-reach.h"
#include "app/dba-text.h"
#include "base/dba-error.h"

#include <glib/gi18n.h>

#define TITLE_CHARS 60

struct _DbaConversation
{
  GObject parent_instance;

  DbaCore *core;

  /* Held by whatever changes the conversation, for a whole turn. */
  GRecMutex work_lock;
  guint n_saved; /* changed under both locks */
  int discarded; /* atomic */

  /* Held for a moment, to read these from another thread or to change them. */
  GMutex lock;
  DbaConversationHead head;
  GPtrArray *steps;
};

G_DEFINE_FINAL_TYPE (DbaConversation, dba_conversation, G_TYPE_OBJECT)

static void
dba_conversation_finalize (GObject *object)
{
  DbaConversation *self = DBA_CONVERSATION (object);

  g_clear_object (&self->core);
  g_rec_mutex_clear (&self->work_lock);
  g_mutex_clear (&self->lock);
  dba_conversation_head_clear (&self->head);
  g_ptr_array_unref (self->steps);

  G_OBJECT_CLASS (dba_conversation_parent_class)->finalize (object);
}

static void
dba_conversation_class_init (DbaConversationClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_conversation_finalize;
}

static void
dba_conversation_init (DbaConversation *self)
{
  g_rec_mutex_init (&self->work_lock);
  g_mutex_init (&self->lock);
  dba_conversation_head_init (&self->head);
  self->steps = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_step_unref);
}

DbaConversation *
dba_conversation_new (DbaCore *core)
{
  DbaConversation *self = g_object_new (DBA_TYPE_CONVERSATION, NULL);

  self->core = g_object_ref (core);
  return self;
}

DbaConversation *
dba_conversation_load (DbaCore *core, const char *id, GError **error)
{
  g_autoptr (DbaConversation) self = dba_conversation_new (core);
  GPtrArray *steps = dba_conversation_store_read (core, id, &self->head, error);

  if (steps == NULL)
    return NULL;

  g_ptr_array_extend_and_steal (self->steps, steps);
  self->n_saved = self->steps->len;
  return g_steal_pointer (&self);
}

const char *
dba_conversation_get_id (DbaConversation *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->head.id;
}

char *
dba_conversation_dup_title (DbaConversation *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_strdup (self->head.title);
}

char *
dba_conversation_dup_database (DbaConversation *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_strdup (self->head.database);
}

GStrv
dba_conversation_dup_others (DbaConversation *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  for (guint i = self->steps->len; i-- > 0;)
    if (((DbaStep *) self->steps->pdata[i])->kind == DBA_STEP_QUESTION)
      return g_strdupv (((DbaStep *) self->steps->pdata[i])->others);

  return NULL;
}

static gpointer
ref_step_cb (gconstpointer step, gpointer unused)
{
  return dba_step_ref ((DbaStep *) step);
}

GPtrArray *
dba_conversation_dup_steps (DbaConversation *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return g_ptr_array_copy (self->steps, ref_step_cb, NULL);
}

void
dba_conversation_get_usage (DbaConversation *self, DbaUsage *usage)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  *usage = (DbaUsage){ 0 };
  for (guint i = 0; i < self->steps->len; i++)
    {
      const DbaStep *step = self->steps->pdata[i];

      if (step->kind == DBA_STEP_REPLY || step->kind == DBA_STEP_SUMMARY)
        dba_usage_add (usage, &step->message->usage);
    }
}

/* Stores @steps, and on success makes them ours. Needs the work lock. */
static gboolean
store_steps (DbaConversation *self, GPtrArray *steps, GError **error)
{
  g_auto (DbaConversationHead) head = { 0 };
  g_autoptr (GMutexLocker) locker = NULL;

  dba_conversation_head_copy (&self->head, &head);
  if (!dba_conversation_store_write (self->core, &head, steps, MIN (self->n_saved, steps->len),
                                     error))
    return FALSE;

  locker = g_mutex_locker_new (&self->lock);
  dba_conversation_head_clear (&self->head);
  dba_conversation_head_copy (&head, &self->head);
  g_ptr_array_set_size (self->steps, steps->len);
  self->n_saved = steps->len;
  return TRUE;
}

static void
set_text (DbaConversation *self, char **field, char *text)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  g_free (*field);
  *field = text;
}

void
dba_conversation_discard (DbaConversation *self)
{
  g_atomic_int_set (&self->discarded, TRUE);
}

gboolean
dba_conversation_has_unsaved (DbaConversation *self)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->n_saved < self->steps->len && !g_atomic_int_get (&self->discarded);
}

gboolean
dba_conversation_save (DbaConversation *self, const char *title, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->work_lock);

  if (dba_conversation_has_unsaved (self) && !store_steps (self, self->steps, error))
    return FALSE;
  if (title == NULL)
    return TRUE;
  if (self->head.revision > 0
      && !dba_conversations_rename (self->core, self->head.id, title, error))
    return FALSE;

  set_text (self, &self->head.title, dba_text_shorten (title, G_MAXLONG));
  return TRUE;
}

/* What follows the first paragraph is often a listing. */
static char *
make_title (const DbaStep *first)
{
  g_auto (GStrv) paragraphs = g_strsplit (first->message->text, "\n\n", 2);

  return dba_text_shorten (paragraphs[0] ?: "", TITLE_CHARS);
}

typedef struct
{
  DbaConversation *self;
  const DbaTurn *turn;
} Relay;

/* A step that cannot be saved is tried again with the next, and reported when the turn ends. */
static void
event_cb (const DbaEvent *event, gpointer data)
{
  const Relay *relay = data;
  DbaConversation *self = relay->self;

  if (event->kind == DBA_EVENT_STEP)
    {
      g_mutex_lock (&self->lock);
      g_ptr_array_add (self->steps, dba_step_ref (event->step));
      self->head.title = self->head.title ?: make_title (event->step);
      g_mutex_unlock (&self->lock);
      dba_conversation_save (self, NULL, NULL);
    }

  if (relay->turn->func != NULL)
    relay->turn->func (event, relay->turn->user_data);
}

/* With no model set up, some questions can still be answered. For the rest, the reason why there
 * is none says more than the agent could. */
static gboolean
run_turn (DbaConversation *self, GPtrArray *guards, const DbaTurn *turn, GCancellable *cancellable,
          GError **error)
{
  g_autoptr (GError) no_model = NULL;
  g_autoptr (GError) failure = NULL;
  g_autoptr (DbaModel) model = dba_core_open_model (self->core, NULL, NULL, cancellable, &no_model);
  g_autoptr (DbaAgent) agent = NULL;
  DbaLimits limits;

  if (model == NULL && !g_error_matches (no_model, DBA_ERROR, DBA_ERROR_NO_MODEL))
    {
      g_propagate_error (error, g_steal_pointer (&no_model));
      return FALSE;
    }

  if (guards->len > 0)
    set_text (self, &self->head.database, g_strdup (dba_core_get_database_id (guards->pdata[0])));

  dba_core_get_limits (self->core, &limits);
  dba_choice_fix_limits (dba_core_get_settings (self->core), &limits);
  agent = dba_agent_new (model, guards, &limits);
  if (dba_agent_ask (agent, turn, cancellable, &failure))
    return TRUE;

  if (no_model != NULL && g_error_matches (failure, DBA_ERROR, DBA_ERROR_NO_MODEL))
    g_propagate_error (error, g_steal_pointer (&no_model));
  else
    g_propagate_error (error, g_steal_pointer (&failure));
  return FALSE;
}

static void
report (const DbaTurn *turn, const char *status)
{
  if (turn->func != NULL)
    turn->func (&(DbaEvent){ DBA_EVENT_STATUS, status }, turn->user_data);
}

static DbaReach *
load_reach (DbaConversation *self, const DbaTurn *turn, GCancellable *cancellable)
{
  DbaReach *reach = dba_core_load_reach (self->core);

  if (!dba_settings_get_boolean (dba_core_get_settings (self->core), "safety.allow_mcp"))
    return reach;

  report (turn, _ ("Asking the MCP servers for their tools…"));
  reach->mcp = dba_core_open_mcp (self->core, cancellable);
  for (guint i = 0; reach->mcp != NULL && i < reach->mcp->problems->len; i++)
    if (!g_cancellable_is_cancelled (cancellable))
      report (turn, reach->mcp->problems->pdata[i]);

  return reach;
}

gboolean
dba_conversation_ask (DbaConversation *self, GPtrArray *guards, const DbaTurn *turn,
                      GCancellable *cancellable, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->work_lock);
  g_autoptr (GPtrArray) history = dba_conversation_dup_steps (self);
  g_autoptr (DbaReach) reach = NULL;
  g_autofree const char **others = g_new0 (const char *, guards->len + 1);
  Relay relay = { self, turn };
  DbaTurn relayed = *turn;
  DbaChoice choice;

  if (dba_core_get_store (self->core, error) == NULL
      || (turn->choice == NULL
          && !dba_choice_load (&choice, dba_core_get_settings (self->core), error)))
    return FALSE;

  for (guint i = 1; i < guards->len; i++)
    others[i - 1] = dba_core_get_database_id (guards->pdata[i]);

  relayed.database = guards->len > 0 ? dba_core_get_database_id (guards->pdata[0]) : NULL;
  relayed.others = *others != NULL ? others : NULL;
  relayed.history = history;
  relayed.func = event_cb;
  relayed.user_data = &relay;
  relayed.choice = turn->choice ?: &choice;
  if (relayed.reach == NULL)
    relayed.reach = reach = load_reach (self, turn, cancellable);
  if (!run_turn (self, guards, &relayed, cancellable, error))
    return FALSE;
  if (dba_conversation_save (self, NULL, error))
    return TRUE;

  g_prefix_error_literal (error, _ ("The answer is not saved. "));
  return FALSE;
}

/* With its first question gone, it is as if it had never been stored. */
static gboolean
forget (DbaConversation *self, GError **error)
{
  g_autoptr (GPtrArray) none = g_ptr_array_new ();
  g_autofree char *first_title = make_title (self->steps->pdata[0]);

  if (!store_steps (self, none, error)
      || !dba_conversations_delete (self->core, self->head.id, error))
    return FALSE;

  self->head.revision = 0;
  if (g_strcmp0 (self->head.title, first_title) == 0)
    set_text (self, &self->head.title, NULL);
  return TRUE;
}

gboolean
dba_conversation_rewind (DbaConversation *self, guint n_steps, GError **error)
{
  g_autoptr (GRecMutexLocker) locker = g_rec_mutex_locker_new (&self->work_lock);
  g_autoptr (GPtrArray) kept = dba_conversation_dup_steps (self);

  if (n_steps >= kept->len)
    return TRUE;
  if (n_steps == 0)
    return forget (self, error);

  g_ptr_array_set_size (kept, n_steps);
  return store_steps (self, kept, error);
}
