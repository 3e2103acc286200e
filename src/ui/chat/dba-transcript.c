#include "ui/chat/dba-transcript.h"

#include "agent/dba-route.h"
#include "ui/chat/dba-answer-items.h"

#include <glib/gi18n.h>

#define LOAD_BUDGET_US 5000

struct _DbaTranscript
{
  GListStore *items;
  GPtrArray *steps;
  guint n_unlisted; /* the oldest steps, which have no items yet */
  guint n_loaded;   /* the steps that came from the store */
  guint load_id;

  /* The items after the first @n_settled stand for the fields below, and change with them. */
  guint n_settled;
  gboolean running;
  char *question;
  GString *reasoning;
  GString *text;
  char *status;
  DbaChatItem *tool;
  GtkWidget *card;
  DbaChatItem *problem;
};

static DbaStep *
get_step (DbaTranscript *self, guint index)
{
  return self->steps->pdata[index];
}

guint
dba_transcript_find_question (DbaTranscript *self, guint index)
{
  while (index > 0 && get_step (self, index)->kind != DBA_STEP_QUESTION)
    index--;

  return index;
}

gboolean
dba_transcript_is_unanswered (DbaTranscript *self)
{
  DbaStep *last = self->steps->len > 0 ? get_step (self, self->steps->len - 1) : NULL;

  return last != NULL && (last->kind != DBA_STEP_REPLY || last->message->tool_calls->len > 0);
}

gboolean
dba_transcript_folds_sql (DbaTranscript *self, guint index)
{
  const DbaRoute *route = get_step (self, dba_transcript_find_question (self, index))->route;

  return route != NULL && (dba_route_get_given (route) & DBA_COMPONENT_SQL) == 0;
}

static const char *
find_arguments (DbaTranscript *self, guint index)
{
  const char *id = get_step (self, index)->message->call_id;
  GPtrArray *calls = NULL;

  while (index > 0 && get_step (self, index)->kind != DBA_STEP_REPLY)
    index--;

  calls = get_step (self, index)->message->tool_calls;
  for (guint i = 0; i < calls->len; i++)
    if (g_strcmp0 (((DbaToolCall *) calls->pdata[i])->id, id) == 0)
      return ((DbaToolCall *) calls->pdata[i])->arguments;

  return NULL;
}

static void
add_reply (DbaTranscript *self, GPtrArray *items, guint index)
{
  DbaMessage *message = get_step (self, index)->message;
  guint question = dba_transcript_find_question (self, index);

  if (message->reasoning != NULL && *message->reasoning != '\0')
    dba_chat_items_add (items, DBA_ITEM_REASONING, index, message->reasoning);

  if (message->tool_calls->len > 0)
    dba_chat_items_add_markdown (items, index, message->text, NULL);
  else
    dba_chat_items_add_answer (items, self->steps, question, index)->live = index >= self->n_loaded;
}

static void
add_step (DbaTranscript *self, GPtrArray *items, guint index)
{
  DbaStep *step = get_step (self, index);
  DbaChatItem *item = NULL;

  switch (step->kind)
    {
    case DBA_STEP_QUESTION:
      dba_chat_items_add (items, DBA_ITEM_QUESTION, index, step->message->text);
      if (step->route != NULL)
        dba_chat_items_add (items, DBA_ITEM_ROUTE, index, NULL)->step = dba_step_ref (step);
      break;

    case DBA_STEP_REPLY:
      add_reply (self, items, index);
      break;

    case DBA_STEP_TOOL:
      item = dba_chat_items_add (items, DBA_ITEM_TOOL, index, step->message->tool_name ?: "");
      item->detail = g_strdup (find_arguments (self, index));
      item->step = dba_step_ref (step);
      item->folds_sql = dba_transcript_folds_sql (self, index);
      item->expanded = self->tool != NULL && self->tool->expanded;
      break;

    case DBA_STEP_SUMMARY:
      dba_chat_items_add (items, DBA_ITEM_NOTE, index,
                          _ ("Earlier turns were summarized for the model"));
      break;

    case DBA_STEP_BRIEFING:
      dba_chat_items_add (items, DBA_ITEM_BRIEFING, index, step->message->text);
      break;
    }
}

/* Makes the unsettled items equal to @wanted, touching only those that differ. */
static void
replace_unsettled (DbaTranscript *self, GPtrArray *wanted)
{
  GListModel *model = G_LIST_MODEL (self->items);
  guint n_old = g_list_model_get_n_items (model) - self->n_settled;
  guint n_common = MIN (n_old, wanted->len);

  for (guint i = 0; i < n_common; i++)
    {
      g_autoptr (DbaChatItem) old = g_list_model_get_item (model, self->n_settled + i);

      if (old != wanted->pdata[i] && !dba_chat_item_absorb (old, wanted->pdata[i]))
        g_list_store_splice (self->items, self->n_settled + i, 1, &wanted->pdata[i], 1);
    }

  if (n_old != wanted->len)
    g_list_store_splice (self->items, self->n_settled + n_common, n_old - n_common,
                         wanted->len > n_common ? &wanted->pdata[n_common] : NULL,
                         wanted->len - n_common);
}

static void
forget_unsettled (DbaTranscript *self)
{
  g_string_truncate (self->reasoning, 0);
  g_string_truncate (self->text, 0);
  g_clear_pointer (&self->question, g_free);
  g_clear_pointer (&self->status, g_free);
  g_clear_object (&self->tool);
  g_clear_object (&self->card);
  g_clear_object (&self->problem);
}

static void
settle (DbaTranscript *self, GPtrArray *items)
{
  replace_unsettled (self, items);
  self->n_settled += items->len;
  forget_unsettled (self);
}

/* The text is parsed whole each time, since a new line can change what earlier ones mean. That
 * costs little: it is laying out text that is slow, and only changed blocks are laid out again. */
void
dba_transcript_flush (DbaTranscript *self)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);
  guint index = self->steps->len;
  gboolean streaming = self->text->len > 0 || self->reasoning->len > 0;

  if (self->question != NULL)
    dba_chat_items_add (items, DBA_ITEM_QUESTION, index, self->question)->live = TRUE;
  if (self->reasoning->len > 0)
    dba_chat_items_add (items, DBA_ITEM_REASONING, index, self->reasoning->str)->live =
        self->running && self->text->len == 0;
  dba_chat_items_add_markdown (items, index, self->text->str, NULL);

  if (self->problem != NULL)
    g_ptr_array_add (items, g_object_ref (self->problem));
  else if (self->card != NULL)
    dba_chat_items_add (items, DBA_ITEM_APPROVAL, index, NULL)->card = g_object_ref (self->card);
  else if (self->tool != NULL)
    g_ptr_array_add (items, g_object_ref (self->tool));
  else if (self->running && (!streaming || self->status != NULL))
    dba_chat_items_add (items, DBA_ITEM_WAITING, index, self->status ?: _ ("Thinking…"));

  replace_unsettled (self, items);
}

void
dba_transcript_add_event (DbaTranscript *self, const DbaEvent *event)
{
  g_autoptr (GPtrArray) items = NULL;

  switch (event->kind)
    {
    case DBA_EVENT_TEXT:
    case DBA_EVENT_REASONING:
      g_string_append (event->kind == DBA_EVENT_TEXT ? self->text : self->reasoning, event->text);
      g_clear_pointer (&self->status, g_free);
      break;

    case DBA_EVENT_STATUS:
      g_free (self->status);
      self->status = g_strdup (event->text);
      break;

    /* A request that is sent again begins its reply again. */
    case DBA_EVENT_SENT:
      g_string_truncate (self->reasoning, 0);
      g_string_truncate (self->text, 0);
      break;

    case DBA_EVENT_TOOL_STARTED:
      g_clear_object (&self->tool);
      self->tool = dba_chat_item_new (DBA_ITEM_TOOL, self->steps->len, event->call->name);
      self->tool->detail = g_strdup (event->call->arguments);
      self->tool->folds_sql =
          self->steps->len > 0 && dba_transcript_folds_sql (self, self->steps->len - 1);
      break;

    case DBA_EVENT_STEP:
      items = g_ptr_array_new_with_free_func (g_object_unref);
      g_ptr_array_add (self->steps, dba_step_ref (event->step));
      add_step (self, items, self->steps->len - 1);
      settle (self, items);

      /* Nothing follows an answer, so nothing is to be waited for while the turn winds up. */
      self->running &= dba_transcript_is_unanswered (self);
      break;
    }
}

static gboolean
list_older_turns_cb (gpointer data)
{
  DbaTranscript *self = data;
  gint64 deadline = g_get_monotonic_time () + LOAD_BUDGET_US;

  while (self->n_unlisted > 0 && g_get_monotonic_time () < deadline)
    {
      g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);
      guint question = dba_transcript_find_question (self, self->n_unlisted - 1);

      for (guint i = question; i < self->n_unlisted; i++)
        add_step (self, items, i);
      self->n_unlisted = question;
      self->n_settled += items->len;
      g_list_store_splice (self->items, 0, 0, items->pdata, items->len);
    }

  if (self->n_unlisted > 0)
    return G_SOURCE_CONTINUE;

  self->load_id = 0;
  return G_SOURCE_REMOVE;
}

void
dba_transcript_clear (DbaTranscript *self)
{
  g_clear_handle_id (&self->load_id, g_source_remove);
  forget_unsettled (self);
  self->running = FALSE;
  self->n_unlisted = self->n_settled = 0;
  g_list_store_remove_all (self->items);
}

void
dba_transcript_load (DbaTranscript *self, GPtrArray *steps)
{
  dba_transcript_clear (self);
  g_ptr_array_unref (self->steps);
  self->steps = steps;
  self->n_unlisted = self->n_loaded = steps->len;
  if (list_older_turns_cb (self))
    self->load_id = g_idle_add (list_older_turns_cb, self);
}

void
dba_transcript_add_command (DbaTranscript *self, const char *line, const char *markdown)
{
  g_autoptr (GPtrArray) items = g_ptr_array_new_with_free_func (g_object_unref);

  dba_chat_items_add (items, DBA_ITEM_COMMAND, self->steps->len, line);
  dba_chat_items_add_markdown (items, self->steps->len, markdown, NULL);
  settle (self, items);
}

static void
rewind_to (DbaTranscript *self, guint n_kept)
{
  while (self->n_settled > 0)
    {
      g_autoptr (DbaChatItem) item =
          g_list_model_get_item (G_LIST_MODEL (self->items), self->n_settled - 1);

      if (item->index < n_kept)
        break;
      self->n_settled--;
    }

  g_ptr_array_set_size (self->steps, n_kept);
  self->n_loaded = MIN (self->n_loaded, n_kept);
  self->n_unlisted = MIN (self->n_unlisted, n_kept);
}

void
dba_transcript_begin_turn (DbaTranscript *self, guint n_kept, const char *question)
{
  if (n_kept < self->steps->len)
    rewind_to (self, n_kept);

  forget_unsettled (self);
  self->running = TRUE;
  self->question = g_strdup (question);
  dba_transcript_flush (self);
}

void
dba_transcript_set_card (DbaTranscript *self, GtkWidget *card)
{
  g_clear_object (&self->card);
  self->card = card != NULL ? g_object_ref_sink (card) : NULL;
  dba_transcript_flush (self);
}

void
dba_transcript_end_turn (DbaTranscript *self, const GError *error, gboolean can_retry)
{
  self->running = FALSE;
  g_clear_pointer (&self->question, g_free);
  g_clear_object (&self->tool);
  g_clear_object (&self->card);
  g_clear_object (&self->problem);
  if (error != NULL)
    {
      self->problem = dba_chat_item_new (DBA_ITEM_PROBLEM, self->steps->len, NULL);
      self->problem->error = g_error_copy (error);
      self->problem->live = can_retry;
    }
  dba_transcript_flush (self);
}

GListModel *
dba_transcript_get_items (DbaTranscript *self)
{
  return G_LIST_MODEL (self->items);
}

GPtrArray *
dba_transcript_get_steps (DbaTranscript *self)
{
  return self->steps;
}

DbaTranscript *
dba_transcript_new (void)
{
  DbaTranscript *self = g_new0 (DbaTranscript, 1);

  self->items = g_list_store_new (DBA_TYPE_CHAT_ITEM);
  self->steps = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_step_unref);
  self->reasoning = g_string_new (NULL);
  self->text = g_string_new (NULL);

  return self;
}

void
dba_transcript_free (DbaTranscript *self)
{
  g_clear_handle_id (&self->load_id, g_source_remove);
  forget_unsettled (self);
  g_object_unref (self->items);
  g_ptr_array_unref (self->steps);
  g_string_free (self->reasoning, TRUE);
  g_string_free (self->text, TRUE);
  g_free (self);
}
