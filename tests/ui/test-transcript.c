#include "agent/dba-parts.h"
#include "agent/dba-review.h"
#include "base/dba-error.h"
#include "support/test-support.h"
#include "ui/chat/dba-transcript.h"

/* One letter for each DbaChatItemKind; a part is P when it is unfolded. */
static void
assert_items (DbaTranscript *transcript, const char *expected)
{
  GListModel *items = dba_transcript_get_items (transcript);
  g_autoptr (GString) kinds = g_string_new (NULL);

  for (guint i = 0; i < g_list_model_get_n_items (items); i++)
    {
      g_autoptr (DbaChatItem) item = g_list_model_get_item (items, i);

      g_string_append_c (kinds, item->kind == DBA_ITEM_PART && item->expanded
                                    ? 'P'
                                    : "QbrTRF/n.A!@iWp"[item->kind]);
    }
  g_assert_cmpstr (kinds->str, ==, expected);
}

static DbaStep *
new_question (const char *text)
{
  return dba_step_new (DBA_STEP_QUESTION, dba_message_new (DBA_MESSAGE_USER, text));
}

static DbaStep *
new_reply (const char *text)
{
  return dba_step_new (DBA_STEP_REPLY, dba_message_new (DBA_MESSAGE_ASSISTANT, text));
}

static void
add_step (DbaTranscript *transcript, DbaStep *step)
{
  dba_transcript_add_event (transcript, &(DbaEvent){ DBA_EVENT_STEP, .step = step });
  dba_transcript_flush (transcript);
  dba_step_unref (step);
}

static void
stream (DbaTranscript *transcript, DbaEventKind kind, const char *text)
{
  dba_transcript_add_event (transcript, &(DbaEvent){ kind, text });
  dba_transcript_flush (transcript);
}

static void
ask (DbaTranscript *transcript, const char *question)
{
  dba_transcript_begin_turn (transcript, G_MAXUINT, question);
  add_step (transcript, new_question (question));
}

static void
answer (DbaTranscript *transcript, const char *text)
{
  add_step (transcript, new_reply (text));
  dba_transcript_end_turn (transcript, NULL, FALSE);
}

static void
run_query (DbaTranscript *transcript, guint n_rows)
{
  DbaStep *reply = new_reply ("");
  DbaToolCall call = { "c", "query", "{}" };
  DbaStep *step = dba_step_new (DBA_STEP_TOOL, dba_message_new_tool_result (&call, "", FALSE));

  step->result = dba_tool_result_new ();
  step->result->sql = g_strdup ("SELECT n");
  step->result->rows = dba_result_new (&(DbaColumn){ "n", "", DBA_KIND_NUMBER }, 1);
  for (guint i = 0; i < n_rows; i++)
    dba_result_append (step->result->rows, &(DbaCell){ "1", 1, DBA_KIND_NUMBER }, NULL);
  dba_result_finish (step->result->rows, DBA_RESULT_COMPLETE, 0);

  dba_message_add_tool_call (reply->message, call.id, call.name, call.arguments);
  add_step (transcript, reply);
  dba_transcript_add_event (transcript, &(DbaEvent){ DBA_EVENT_TOOL_STARTED, .call = &call });
  add_step (transcript, step);
}

static void
test_turn (void)
{
  g_autoptr (DbaTranscript) transcript = dba_transcript_new ();

  dba_transcript_begin_turn (transcript, G_MAXUINT, "Who?");
  assert_items (transcript, "Q.");
  add_step (transcript, new_question ("Who?"));
  stream (transcript, DBA_EVENT_REASONING, "Hm");
  assert_items (transcript, "Qr");
  run_query (transcript, 3);
  assert_items (transcript, "QT.");
  stream (transcript, DBA_EVENT_TEXT, "One\n\nTwo");
  assert_items (transcript, "QTbb");
  answer (transcript, "One\n\nTwo");
  assert_items (transcript, "QTbbRF");
}

static void
test_rows_are_not_repeated (void)
{
  g_autoptr (DbaTranscript) transcript = dba_transcript_new ();

  ask (transcript, "How many?");
  run_query (transcript, 1);
  answer (transcript, "One");
  ask (transcript, "Which?");
  run_query (transcript, 2);
  answer (transcript, "|n|\n|-|\n|1|\n|1|");
  assert_items (transcript, "QTbFQTbF");
}

static void
test_what_a_choice_shows (void)
{
  static const struct
  {
    const char *role, *format, *items;
  } cases[] = {
    { NULL, NULL, "Q@iTbWRpF" },
    { "business_user", NULL, "Q@iTbWRF" },
    { "data_analyst", NULL, "Q@iTbWRPPF" },
    { "data_scientist", NULL, "Q@iTbWRPpPF" },
    { "database_admin", NULL, "Q@iTbWPPF" },
    { NULL, "query_only", "Q@iTpWPF" },
    { NULL, "data_only", "Q@iTpWRF" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (DbaTranscript) transcript = dba_transcript_new ();
      DbaChoice choice = { cases[i].role ? dba_roles_find (cases[i].role, NULL) : NULL,
                           cases[i].format ? dba_answer_formats_find (cases[i].format, NULL)
                                           : NULL };
      DbaStep *question = new_question ("Who?"), *reply = new_reply ("Mira");

      question->route = dba_route_new ("Spending", &choice, NULL);
      reply->parts = dba_parts_new ();
      reply->parts->sql = g_strdup ("SELECT n");
      reply->parts->plan = g_strdup ("Scan");
      reply->parts->documentation = g_strdup ("A table");
      reply->review = dba_review_new_empty ();
      dba_review_add_warning (reply->review, DBA_WARNING_CUT_OFF, g_strdup ("Cut"));

      add_step (transcript, question);
      add_step (transcript,
                dba_step_new (DBA_STEP_BRIEFING, dba_message_new (DBA_MESSAGE_USER, "Be brief")));
      run_query (transcript, 3);
      add_step (transcript, reply);
      assert_items (transcript, cases[i].items);
    }
}

static void
test_example (void)
{
  const char *const cases[][2] = {
    { "Who spent most?", "SELECT n" },
    { "Write a query for the totals", "SELECT written" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autoptr (DbaTranscript) transcript = dba_transcript_new ();
      GListModel *items = dba_transcript_get_items (transcript);
      DbaStep *question = new_question (cases[i][0]), *reply = new_reply ("Here");
      g_autoptr (DbaChatItem) footer = NULL;

      question->route = dba_route_new (cases[i][0], NULL, NULL);
      reply->parts = dba_parts_new ();
      reply->parts->sql = g_strdup ("SELECT written");
      add_step (transcript, question);
      run_query (transcript, 1);
      add_step (transcript, reply);

      footer = g_list_model_get_item (items, g_list_model_get_n_items (items) - 1);
      g_assert_cmpstr (footer->example->text, ==, cases[i][1]);
    }
}

static void
count_cb (GListModel *items, guint position, guint removed, guint added, guint *n_added)
{
  *n_added += added;
}

static void
test_only_the_last_block_changes (void)
{
  g_autoptr (DbaTranscript) transcript = dba_transcript_new ();
  guint n_added = 0;

  ask (transcript, "Go");
  stream (transcript, DBA_EVENT_TEXT, "# Title\n\n- one\n- two\n\n```\nx\n```\n\nLast");
  g_signal_connect (dba_transcript_get_items (transcript), "items-changed", G_CALLBACK (count_cb),
                    &n_added);
  stream (transcript, DBA_EVENT_TEXT, " words");
  g_assert_cmpuint (n_added, ==, 1);

  /* The finished step adds only its footer. */
  answer (transcript, "# Title\n\n- one\n- two\n\n```\nx\n```\n\nLast words");
  assert_items (transcript, "QbbbbbF");
  g_assert_cmpuint (n_added, ==, 2);
}

static void
test_failure (void)
{
  g_autoptr (DbaTranscript) transcript = dba_transcript_new ();
  g_autoptr (GError) error = g_error_new_literal (DBA_ERROR, DBA_ERROR_MODEL, "broke off");

  ask (transcript, "Go");
  stream (transcript, DBA_EVENT_TEXT, "Half an");
  dba_transcript_end_turn (transcript, error, TRUE);
  assert_items (transcript, "Qb!");
  dba_transcript_begin_turn (transcript, G_MAXUINT, NULL);
  assert_items (transcript, "Q.");
}

static void
test_rewind (void)
{
  g_autoptr (DbaTranscript) transcript = dba_transcript_new ();

  ask (transcript, "First");
  answer (transcript, "1");
  ask (transcript, "Second");
  answer (transcript, "2");
  dba_transcript_add_command (transcript, "/cost", "Nothing");
  assert_items (transcript, "QbFQbF/b");
  dba_transcript_begin_turn (transcript, 2, "Edited");
  assert_items (transcript, "QbFQ.");
  g_assert_cmpuint (dba_transcript_get_steps (transcript)->len, ==, 2);
}

/* A turn may begin while older ones are still being listed. */
static void
test_load (void)
{
  g_autoptr (DbaTranscript) transcript = dba_transcript_new ();
  g_autoptr (GString) expected = g_string_new (NULL);
  GPtrArray *steps = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_step_unref);

  for (guint i = 0; i < 3000; i++)
    {
      g_ptr_array_add (steps, new_question ("?"));
      g_ptr_array_add (steps, new_reply ("a\n\nb"));
      g_string_append (expected, "QbbF");
    }

  dba_transcript_load (transcript, steps);
  ask (transcript, "More");
  while (g_main_context_iteration (NULL, FALSE))
    continue;
  answer (transcript, "Yes");
  assert_items (transcript, g_string_append (expected, "QbF")->str);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/transcript/turn", test_turn);
  g_test_add_func ("/transcript/rows-are-not-repeated", test_rows_are_not_repeated);
  g_test_add_func ("/transcript/only-the-last-block-changes", test_only_the_last_block_changes);
  g_test_add_func ("/transcript/what-a-choice-shows", test_what_a_choice_shows);
  g_test_add_func ("/transcript/example", test_example);
  g_test_add_func ("/transcript/failure", test_failure);
  g_test_add_func ("/transcript/rewind", test_rewind);
  g_test_add_func ("/transcript/load", test_load);

  return g_test_run ();
}
