#include "ui/chat/dba-turn-job.h"

#include "agent/dba-lookup.h"
#include "app/dba-core-several.h"
#include "base/dba-error.h"
#include "base/dba-task.h"

#define BATCH_MS 40

/* An event that owns what it points to, or else an approval. */
typedef struct
{
  DbaEventKind kind;
  char *text;
  char *url;
  DbaToolCall call;
  DbaStep *step;
  DbaApproval *approval;
} Post;

struct _DbaTurnJob
{
  DbaCore *core;
  DbaConversation *conversation;
  GPtrArray *guards;
  GStrv others;
  char *question;
  guint n_kept;
  DbaChoice choice;
  GCancellable *cancellable;

  /* The main thread's. */
  const DbaTurnListener *listener; /* NULL once freed */
  gpointer user_data;

  GMutex lock; /* for the rest */
  GCond answer_given;
  GQueue posts;
  gboolean answered;
  gboolean approved;
  char *edited_sql;
};

static void
post_free (gpointer data)
{
  Post *post = data;

  g_free (post->text);
  g_free (post->url);
  g_free (post->call.id);
  g_free (post->call.name);
  g_free (post->call.arguments);
  g_clear_pointer (&post->step, dba_step_unref);
  g_clear_pointer (&post->approval, dba_approval_unref);
  g_free (post);
}

static void
job_clear (gpointer data)
{
  DbaTurnJob *self = data;

  g_object_unref (self->core);
  g_object_unref (self->conversation);
  g_ptr_array_unref (self->guards);
  g_strfreev (self->others);
  g_free (self->question);
  g_object_unref (self->cancellable);
  g_mutex_clear (&self->lock);
  g_cond_clear (&self->answer_given);
  g_queue_clear_full (&self->posts, post_free);
  g_free (self->edited_sql);
}

static void
job_unref (gpointer self)
{
  g_atomic_rc_box_release_full (self, job_clear);
}

static gboolean
deliver_cb (gpointer data)
{
  DbaTurnJob *self = data;
  GQueue posts = G_QUEUE_INIT;

  g_mutex_lock (&self->lock);
  posts = self->posts;
  g_queue_init (&self->posts);
  g_mutex_unlock (&self->lock);

  for (GList *link = posts.head; link != NULL && self->listener != NULL; link = link->next)
    {
      Post *post = link->data;
      DbaEvent event = { post->kind, post->text, post->url, &post->call, post->step };

      if (post->approval != NULL)
        self->listener->approve (post->approval, self->user_data);
      else
        self->listener->event (&event, self->user_data);
    }

  if (posts.length > 0 && self->listener != NULL)
    self->listener->flush (self->user_data);
  g_queue_clear_full (&posts, post_free);

  return G_SOURCE_REMOVE;
}

/* With the lock held. The priority is below drawing's, so a fast model cannot starve it. */
static void
send_post (DbaTurnJob *self, Post post)
{
  if (g_queue_is_empty (&self->posts))
    g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, BATCH_MS, deliver_cb,
                        g_atomic_rc_box_acquire (self), job_unref);
  g_queue_push_tail (&self->posts, g_memdup2 (&post, sizeof post));
}

static void
event_cb (const DbaEvent *event, gpointer data)
{
  DbaTurnJob *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Post post = { event->kind, g_strdup (event->text), g_strdup (event->url) };

  if (event->kind == DBA_EVENT_TOOL_STARTED)
    post.call = (DbaToolCall){ g_strdup (event->call->id), g_strdup (event->call->name),
                               g_strdup (event->call->arguments) };
  else if (event->kind == DBA_EVENT_STEP)
    post.step = dba_step_ref (event->step);

  send_post (self, post);
}

static gboolean
ask_cb (DbaApproval *approval, char **edited_sql, gpointer data, GCancellable *cancellable)
{
  DbaTurnJob *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->answered = FALSE;
  send_post (self, (Post){ .approval = dba_approval_ref (approval) });
  while (!self->answered && !g_cancellable_is_cancelled (self->cancellable))
    g_cond_wait (&self->answer_given, &self->lock);

  if (g_cancellable_is_cancelled (self->cancellable))
    return FALSE;
  if (edited_sql != NULL && self->approved)
    *edited_sql = g_steal_pointer (&self->edited_sql);

  return self->approved;
}

static gboolean
needs_model (DbaTurnJob *self)
{
  g_autoptr (DbaRoute) route = dba_route_new (self->question ?: "", NULL, self->guards);
  g_autoptr (DbaMessage) calls =
      dba_lookup_plan (self->question ?: "", route, self->guards, self->cancellable, NULL);

  return calls == NULL;
}

/* Earlier answers are given up only once there is a way to write new ones. */
static gboolean
rewind_conversation (DbaTurnJob *self, GError **error)
{
  g_autoptr (DbaModel) model = NULL;
  g_autoptr (GError) failure = NULL;

  if (self->n_kept == G_MAXUINT)
    return TRUE;

  model = dba_core_open_model (self->core, NULL, NULL, self->cancellable, &failure);
  if (model != NULL
      || (g_error_matches (failure, DBA_ERROR, DBA_ERROR_NO_MODEL) && !needs_model (self)))
    return dba_conversation_rewind (self->conversation, self->n_kept, error);

  g_propagate_error (error, g_steal_pointer (&failure));

  return FALSE;
}

static void
turn_worker (GTask *task, gpointer source, gpointer data, GCancellable *unused)
{
  DbaTurnJob *self = data;
  DbaApprover approver = { ask_cb, self };
  DbaTurn turn = { NULL, self->question, &approver, event_cb, self };
  GError *error = NULL;

  turn.choice = self->choice.role != NULL ? &self->choice : NULL;
  if (dba_core_add_databases (self->core, self->guards, (const char *const *) self->others,
                              self->cancellable, &error)
      && rewind_conversation (self, &error))
    dba_conversation_ask (self->conversation, self->guards, &turn, self->cancellable, &error);
  dba_task_return (task, NULL, NULL, error);
}

static void
done_cb (GObject *source, GAsyncResult *result, gpointer data)
{
  DbaTurnJob *self = data;
  g_autoptr (GError) error = NULL;

  g_task_propagate_pointer (G_TASK (result), &error);
  deliver_cb (self);
  if (self->listener != NULL)
    self->listener->done (error, self->user_data);
}

DbaTurnJob *
dba_turn_job_start (const DbaTurnOrder *order, const DbaTurnListener *listener, gpointer user_data)
{
  DbaTurnJob *self = g_atomic_rc_box_new0 (DbaTurnJob);

  self->core = g_object_ref (order->core);
  self->conversation = g_object_ref (order->conversation);
  self->guards = g_ptr_array_new_with_free_func (g_object_unref);
  g_ptr_array_add (self->guards, g_object_ref (order->guard));
  self->others = g_strdupv ((GStrv) order->others);
  self->question = g_strdup (order->question);
  self->n_kept = order->n_kept;
  self->choice.role = order->role;
  self->cancellable = g_cancellable_new ();
  self->listener = listener;
  self->user_data = user_data;
  g_mutex_init (&self->lock);
  g_cond_init (&self->answer_given);

  /* The task has no cancellable, or an answer that beat Stop would be reported as stopped. */
  dba_task_run (NULL, turn_worker, g_atomic_rc_box_acquire (self), job_unref, NULL, done_cb, self);

  return self;
}

GPtrArray *
dba_turn_job_get_guards (DbaTurnJob *self)
{
  return self->guards;
}

void
dba_turn_job_answer (DbaTurnJob *self, gboolean approved, const char *edited_sql)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  self->answered = TRUE;
  self->approved = approved;
  g_free (self->edited_sql);
  self->edited_sql = g_strdup (edited_sql);
  g_cond_signal (&self->answer_given);
}

void
dba_turn_job_cancel (DbaTurnJob *self)
{
  g_cancellable_cancel (self->cancellable);
  dba_turn_job_answer (self, FALSE, NULL);
}

void
dba_turn_job_free (DbaTurnJob *self)
{
  self->listener = NULL;
  dba_turn_job_cancel (self);
  job_unref (self);
}
