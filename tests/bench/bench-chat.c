/* The longest time that the chat keeps the main loop from polling, while a 500-turn conversation
 * opens and scrolls and a 20,000-token answer streams. The turns are real ones, from a scripted
 * model on loopback through the agent, the guard and SQLite into the store. The peer is the plain
 * way to show the same: every row in one GtkBox, and the whole answer in one GtkLabel.
 *
 * It needs a display. An argument picks the cases whose names hold it.
 * It exits with 1 if a stall is over the target. */

#include "bench/stalls.h"
#include "support/test-support.h"
#include "ui/chat/dba-chat-pane-private.h"
#include "ui/chat/dba-chat-rows.h"
#include "ui/theme/dba-theme.h"

#include "app/dba-demo.h"
#include "base/dba-json.h"

#include <libsoup/soup.h>

#define N_TURNS 500
#define N_TOKENS 20000
#define TOKEN_BYTES 4
#define TOKENS_A_SECOND 2000

#define SENTENCE "Sales rose by **12%** in the spring, led by `orders` from returning customers. "
#define ROW "| Mira Okafor | Lagos | 232.60 | 14 |\n"
#define HEADER "| Customer | City | Total | Orders |\n|-|-|-|-|\n"
#define SQL "SELECT c.name, sum(o.total) AS spent FROM orders o GROUP BY 1; -- by name\n"
#define SECTION                                                                                    \
  "## Findings\n\n" SENTENCE SENTENCE SENTENCE "\n\n- " SENTENCE "\n- " SENTENCE                   \
  "\n\n```sql\n" SQL SQL "```\n\n" HEADER ROW ROW ROW "\n"

static const struct
{
  const char *name, *opening, *part;
} answers[] = {
  { "stream: mixed Markdown", "", SECTION },
  { "stream: one paragraph", "", SENTENCE },
  { "stream: one listing", "```sql\n", SQL },
  { "stream: one table", HEADER, ROW },
};

/* The scripted model, on a thread of its own. */

static const char *long_answer; /* set only between turns */

static void
send_delta (GOutputStream *out, const char *delta, const char *finish)
{
  g_output_stream_printf (out, NULL, NULL, NULL,
                          "data: {\"choices\":[{\"delta\":%s,\"finish_reason\":%s}]}\n\n", delta,
                          finish);
}

static void
send_text (GOutputStream *out, const char *text, gsize piece, gulong pause_us)
{
  for (gsize at = 0, length = strlen (text); at < length; at += piece)
    {
      g_autoptr (GString) delta = g_string_new ("{\"content\":");

      dba_json_append_string (delta, text + at, MIN (piece, length - at));
      send_delta (out, g_string_append_c (delta, '}')->str, "null");
      g_usleep (pause_us);
    }
  send_delta (out, "{}", "\"stop\"");
}

static gboolean
ends_in_question (SoupServerMessage *message)
{
  SoupMessageBody *body = soup_server_message_get_request_body (message);
  g_autoptr (JsonObject) request = dba_json_parse_object (body->data, body->length, NULL);
  JsonArray *messages = dba_json_get_array (request, "messages");
  JsonObject *last = dba_json_array_get_object (messages, json_array_get_length (messages) - 1);

  return strstr (dba_json_get_string (last, "content") ?: "", "Question number") != NULL
         && json_object_has_member (request, "tools");
}

static void
complete_cb (SoupServer *server, SoupServerMessage *message, const char *path, GHashTable *query,
             gpointer unused)
{
  gboolean call = ends_in_question (message);
  g_autoptr (GIOStream) connection = soup_server_message_steal_connection (message);
  GOutputStream *out = g_io_stream_get_output_stream (connection);

  g_output_stream_printf (out, NULL, NULL, NULL,
                          "HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\n\r\n");
  if (call)
    send_delta (out,
                "{\"tool_calls\":[{\"index\":0,\"function\":{\"name\":\"query\",\"arguments\":"
                "\"{\\\"sql\\\":\\\"SELECT * FROM products LIMIT 10\\\"}\"}}]}",
                "\"tool_calls\"");
  else if (long_answer != NULL)
    send_text (out, long_answer, TOKEN_BYTES, G_USEC_PER_SEC / TOKENS_A_SECOND);
  else
    send_text (out, g_random_boolean () ? SECTION : SENTENCE SENTENCE, G_MAXINT, 0);

  g_output_stream_printf (out, NULL, NULL, NULL, "data: [DONE]\n\n");
  g_io_stream_close (connection, NULL, NULL);
}

static gpointer
serve (gpointer urls)
{
  GMainContext *context = g_main_context_new ();
  SoupServer *server = NULL;

  g_main_context_push_thread_default (context);
  server = soup_server_new (NULL, NULL);
  soup_server_add_handler (server, "/chat/completions", complete_cb, NULL, NULL);
  soup_server_listen_local (server, 0, SOUP_SERVER_LISTEN_IPV4_ONLY, NULL);
  g_async_queue_push (urls, g_uri_to_string (soup_server_get_uris (server)->data));
  g_main_loop_run (g_main_loop_new (context, FALSE));

  return NULL;
}

static GtkWidget *
build_every_row (gpointer conversation)
{
  g_autoptr (DbaTranscript) transcript = dba_transcript_new ();
  GListModel *items = dba_transcript_get_items (transcript);
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 0);

  dba_transcript_load (transcript, dba_conversation_dup_steps (conversation));
  while (g_main_context_pending (NULL))
    g_main_context_iteration (NULL, FALSE);
  for (guint i = 0; i < g_list_model_get_n_items (items); i++)
    {
      g_autoptr (GObject) item = g_list_model_get_item (items, i);

      gtk_box_append (GTK_BOX (box), dba_chat_row_factory.build (item));
    }

  return box;
}

static GtkWidget *
build_one_label (gpointer text)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text, "wrap", TRUE, NULL);
}

/* The measurements. */

static DbaConversation *
hold_conversation (DbaCore *core, DbaGuard *guard)
{
  g_autoptr (DbaConversation) conversation = dba_conversation_new (core);
  g_autoptr (GPtrArray) guards = g_ptr_array_new ();
  g_autoptr (GError) error = NULL;
  DbaConversation *loaded = NULL;

  g_ptr_array_add (guards, guard);
  for (guint i = 0; i < N_TURNS; i++)
    {
      g_autofree char *question = g_strdup_printf ("Question number %u: what sold best?", i + 1);

      dba_conversation_ask (conversation, guards, &(DbaTurn){ .question = question }, NULL, &error);
      g_assert_no_error (error);
    }

  loaded = dba_conversation_load (core, dba_conversation_get_id (conversation), &error);
  g_assert_no_error (error);

  return loaded;
}

static gboolean
measure_conversation (DbaChatPane *pane, DbaConversation *conversation)
{
  GtkAdjustment *adjustment = gtk_scrolled_window_get_vadjustment (pane->scroller);
  GtkWidget *widget = GTK_WIDGET (pane);
  DbaStall opening, scrolling, jumping;
  double peer_ms = 0;
  gboolean met = TRUE;

  dba_stalls_start (widget);
  dba_chat_pane_set_conversation (pane, conversation);
  dba_stalls_run_frames (widget, 60);
  opening = dba_stalls_longest;
  g_assert_cmpfloat (gtk_adjustment_get_upper (adjustment), >, N_TURNS * 100);

  dba_stalls_start (widget);
  for (guint i = 0; i < 400; i++)
    {
      gtk_adjustment_set_value (adjustment, gtk_adjustment_get_value (adjustment) - 120);
      dba_stalls_run_frames (widget, 1);
    }
  scrolling = dba_stalls_longest;

  dba_stalls_start (widget);
  for (guint i = 0; i < 100; i++)
    {
      gtk_adjustment_set_value (adjustment,
                                g_random_double () * gtk_adjustment_get_upper (adjustment));
      dba_stalls_run_frames (widget, 3);
    }
  jumping = dba_stalls_longest;

  /* The peer goes last, or it would have loaded the fonts and the highlighter for us. */
  peer_ms = dba_stalls_time_peer (build_every_row, conversation);
  dba_stalls_longest = opening;
  met &= dba_stalls_report ("500 turns: open", peer_ms);
  dba_stalls_longest = scrolling;
  met &= dba_stalls_report ("500 turns: scroll", peer_ms);
  dba_stalls_longest = jumping;

  return dba_stalls_report ("500 turns: jump", peer_ms) && met;
}

static gboolean
measure_stream (DbaChatPane *pane, guint index)
{
  g_autoptr (GString) text = g_string_new (answers[index].opening);
  GPtrArray *steps = NULL;
  double peer_ms = 0;

  while (text->len < N_TOKENS * TOKEN_BYTES)
    g_string_append (text, answers[index].part);
  long_answer = g_strchomp (text->str);
  peer_ms = dba_stalls_time_peer (build_one_label, text->str);
  dba_chat_pane_set_conversation (pane, NULL);

  dba_stalls_start (GTK_WIDGET (pane));
  /* It runs a query first, so that every figure of the answer is checked and marked. */
  dba_chat_pane_ask (pane, "Question number 1: what is there to say?");
  while (dba_chat_pane_is_busy (pane))
    g_main_context_iteration (NULL, TRUE);
  dba_stalls_run_frames (GTK_WIDGET (pane), 5);

  steps = dba_transcript_get_steps (pane->transcript);
  g_assert_cmpstr (((DbaStep *) steps->pdata[steps->len - 1])->message->text, ==, text->str);

  return dba_stalls_report (answers[index].name, peer_ms);
}

static DbaCore *
new_core (void)
{
  g_autoptr (GAsyncQueue) urls = g_async_queue_new ();
  g_autofree char *url = NULL;
  DbaCore *core = dba_core_new (NULL);

  g_thread_unref (g_thread_new ("model", serve, urls));
  url = g_async_queue_pop (urls);
  dba_settings_override (dba_core_get_settings (core), "llm.provider", "compatible", NULL);
  dba_settings_override (dba_core_get_settings (core), "llm.base_url", url, NULL);
  dba_settings_override (dba_core_get_settings (core), "llm.model", "scripted", NULL);

  return core;
}

int
main (int argc, char *argv[])
{
  g_autoptr (DbaCore) core = NULL;
  g_autoptr (DbaGuard) guard = NULL;
  g_autoptr (DbaConversation) conversation = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *demo = NULL;
  const char *wanted = argc > 1 ? argv[1] : "";
  DbaChatPane *pane = NULL;
  gboolean met = TRUE;

  dba_test_init (&argc, &argv);
  g_log_set_default_handler (g_log_default_handler, NULL);
  g_random_set_seed (1);
  g_setenv ("GTK_A11Y", "none", TRUE); /* there is no bus */
  adw_init ();
  gtk_source_init ();
  core = new_core ();
  dba_theme_init (dba_core_get_settings (core));
  demo = dba_demo_ensure (NULL, &error);
  g_assert_no_error (error);
  guard = dba_core_open_database (core, demo, NULL, &error);
  g_assert_no_error (error);
  if (strstr ("500 turns", wanted) != NULL)
    conversation = hold_conversation (core, guard);

  pane = DBA_CHAT_PANE (dba_chat_pane_new (core));
  dba_chat_pane_set_database (pane, guard);
  dba_stalls_run_frames (dba_stalls_show_window (GTK_WIDGET (pane)), 60);

  if (conversation != NULL)
    met = measure_conversation (pane, conversation);
  for (guint i = 0; i < G_N_ELEMENTS (answers); i++)
    if (strstr (answers[i].name, wanted) != NULL)
      met &= measure_stream (pane, i);

  return met ? EXIT_SUCCESS : EXIT_FAILURE;
}
