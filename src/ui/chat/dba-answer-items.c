#include "ui/chat/dba-answer-items.h"

#include "agent/dba-briefing.h"
#include "agent/dba-response.h"
#include "llm/dba-model.h"
#include "table/dba-chart-spec.h"
#include "ui/chat/dba-figure-marks.h"
#include "ui/common/dba-wording.h"

#include <glib/gi18n.h>

typedef struct
{
  GPtrArray *items;
  GPtrArray *steps;
  guint question;
  guint index;
  DbaStep *step;
  const DbaResponse *response;
} Answer;

DbaChatItem *
dba_chat_items_add (GPtrArray *items, DbaChatItemKind kind, guint index, const char *text)
{
  DbaChatItem *item = dba_chat_item_new (kind, index, text);

  g_ptr_array_add (items, item);

  return item;
}

gboolean
dba_chat_items_add_markdown (GPtrArray *items, guint index, const char *markdown, GArray *marks)
{
  g_autoptr (GPtrArray) blocks = dba_markdown_parse_marked (markdown, marks);
  gboolean has_table = FALSE;

  for (guint i = 0; i < blocks->len; i++)
    {
      DbaBlock *block = blocks->pdata[i];

      dba_chat_items_add (items, DBA_ITEM_BLOCK, index, NULL)->block = dba_block_ref (block);
      has_table |= block->kind == DBA_BLOCK_TABLE;
    }

  return has_table;
}

static DbaStep *
get_step (Answer *self, guint index)
{
  return self->steps->pdata[index];
}

/* A DataFrame's rows show by themselves, and the schema as raw text only for those who chose it. */
static gboolean
comes_unfolded (const DbaResponse *response, DbaComponents component)
{
  return (response->unfolded & component) != 0 && component != DBA_COMPONENT_DATAFRAME
         && (component != DBA_COMPONENT_SCHEMA || response->route->chosen);
}

static DbaChatItem *
add_part (Answer *self, DbaComponents component, const char *text, DbaStep *step)
{
  DbaChatItem *item = dba_chat_items_add (self->items, DBA_ITEM_PART, self->index, text);

  item->component = component;
  item->step = dba_step_ref (step);
  item->expanded = comes_unfolded (self->response, component);

  return item;
}

/* Returns: whether a table of the answer's own is in view. */
static gboolean
add_text (Answer *self)
{
  g_autoptr (GArray) marks = dba_figure_marks_new (self->steps, self->index);
  const char *text = self->step->message->text;

  if (self->response->shows_text)
    return dba_chat_items_add_markdown (self->items, self->index, text, marks);

  add_part (self, 0, text, self->step)->marks = g_steal_pointer (&marks);

  return FALSE;
}

static void
add_warnings (Answer *self)
{
  g_auto (GStrv) messages = dba_review_dup_messages (self->step->review);

  if (self->step->message->cut_short)
    dba_chat_items_add (self->items, DBA_ITEM_NOTE, self->index,
                        _ ("The reply ran into the model’s length limit"));
  for (guint i = 0; messages[i] != NULL; i++)
    dba_chat_items_add (self->items, DBA_ITEM_WARNING, self->index, messages[i]);
}

/* A small model has no tool for charts, so its rows get the one that their shape suggests. */
static gboolean
owes_chart (Answer *self, DbaResult *rows)
{
  /* Translators: a regular expression for questions that ask for a chart. */
  const char *pattern = _ ("^(chart|plot|graph) | an? (\\w+ )?(chart|plot|graph)\\b");
  DbaChartSpec spec = { 0 };
  gboolean can_draw = FALSE;

  if (!g_regex_match_simple (pattern, get_step (self, self->question)->message->text,
                             G_REGEX_CASELESS, 0))
    return FALSE;

  can_draw = dba_chart_spec_init (&spec, rows, NULL, NULL);
  dba_chart_spec_clear (&spec);
  return can_draw;
}

static void
add_result (Answer *self, guint index)
{
  DbaChatItem *item = dba_chat_items_add (self->items, DBA_ITEM_RESULT, index, NULL);

  item->step = dba_step_ref (get_step (self, index));
  item->is_chart = item->step->result->chart != NULL || owes_chart (self, item->step->result->rows);
}

/* The turn's charts or else its last rows, unless the answer says it all. */
static void
add_results (Answer *self, gboolean has_table)
{
  guint n_before = self->items->len;
  guint last = 0;

  for (guint i = self->question; i < self->index; i++)
    {
      DbaToolResult *result = get_step (self, i)->result;

      if (result != NULL && result->rows != NULL && result->chart != NULL)
        add_result (self, i);
      else if (result != NULL && result->rows != NULL)
        last = i;
    }

  if (self->items->len == n_before && last > 0 && !has_table
      && (self->response->unfolded & DBA_COMPONENTS_ROWS) != 0
      && (!self->response->shows_text
          || dba_result_get_n_rows (get_step (self, last)->result->rows) > 1))
    add_result (self, last);
}

static void
add_frame (Answer *self)
{
  g_autofree char *summary = dba_response_dup_data_summary (self->response);

  for (guint i = self->question; summary != NULL && i < self->index; i++)
    if (get_step (self, i)->result == self->response->result)
      add_part (self, DBA_COMPONENT_DATAFRAME, summary, get_step (self, i));
}

/* A query that ran is folded away in its step already, and one that did not may be in the text. */
static gboolean
repeats_query (Answer *self)
{
  const DbaResponse *response = self->response;

  return ((response->unfolded & DBA_COMPONENT_SQL) == 0 && response->result != NULL)
         || (response->shows_text && response->query != NULL
             && strstr (response->text, response->query) != NULL);
}

static void
add_component (Answer *self, DbaComponents component)
{
  const DbaParts *parts = self->response->parts;
  g_autofree char *markdown = NULL;

  if (component == DBA_COMPONENT_DATA || (component == DBA_COMPONENT_SQL && repeats_query (self)))
    return;

  if (component == DBA_COMPONENT_DATAFRAME)
    add_frame (self);
  else if (component == DBA_COMPONENT_SAMPLES && parts->samples != NULL && parts->samples->len > 0)
    add_part (self, component, NULL, self->step);
  else if ((markdown = dba_response_dup_component (self->response, component)) != NULL)
    add_part (self, component, markdown, self->step);
}

static void
add_components (Answer *self)
{
  GStrv missing = self->response->parts->warnings;

  for (const DbaComponentSet *set = dba_components_get_all (); set->id != NULL; set++)
    if ((self->response->given & set->components) != 0)
      add_component (self, set->components);

  for (guint i = 0; missing != NULL && missing[i] != NULL; i++)
    dba_chat_items_add (self->items, DBA_ITEM_NOTE, self->index, missing[i]);
}

/* Where a statement was asked for, one that ran may have been only a look at the data. */
static const char *
get_example_sql (const DbaResponse *response)
{
  if (response->route != NULL && response->parts->sql != NULL
      && dba_briefing_wants_statement (response->route))
    return response->parts->sql;

  return response->result != NULL ? response->result->sql : response->query;
}

static DbaChatItem *
add_footer (Answer *self)
{
  const DbaMessage *message = self->step->message;
  const char *sql = get_example_sql (self->response);
  DbaChatItem *item = dba_chat_items_add (self->items, DBA_ITEM_FOOTER, self->index, NULL);
  g_autofree char *model = self->response->parts->without_model
                               ? g_strdup (_ ("Made without a model"))
                               : dba_model_dup_title (message->provider, message->model);
  g_autofree char *duration = NULL;
  gint64 elapsed_us = 0;

  for (guint i = self->question; i <= self->index; i++)
    elapsed_us += get_step (self, i)->elapsed_us;

  duration = dba_wording_duration (elapsed_us);
  item->detail = g_strjoin (" · ", duration, model, NULL);
  item->step = dba_step_ref (self->step);
  if (sql != NULL && !self->response->parts->without_model && self->step->from != DBA_FROM_OTHER)
    item->example = dba_lesson_new_example (get_step (self, self->question)->message->text, sql);

  return item;
}

DbaChatItem *
dba_chat_items_add_answer (GPtrArray *items, GPtrArray *steps, guint question, guint index)
{
  g_autoptr (GPtrArray) turn = g_ptr_array_new ();
  g_auto (DbaResponse) response = { 0 };
  Answer answer = { items, steps, question, index, steps->pdata[index], &response };
  gboolean has_table = FALSE;

  for (guint i = question; i <= index; i++)
    g_ptr_array_add (turn, steps->pdata[i]);
  dba_response_init (&response, turn);

  has_table = add_text (&answer);
  add_warnings (&answer);
  add_results (&answer, has_table);
  if (response.route != NULL)
    add_components (&answer);

  return add_footer (&answer);
}
