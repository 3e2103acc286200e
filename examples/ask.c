/* cc ask.c $(pkg-config --cflags --libs dbagent-1) -o ask && ./ask shop.db "Who buys most?" */

#include <dbagent.h>

static void
event_cb (DbAgentEvent event, const char *text, gpointer user_data)
{
  if (event == DB_AGENT_EVENT_TEXT)
    g_print ("%s", text);
  else if (event == DB_AGENT_EVENT_QUERY)
    g_print ("Ran: %s\n", text);
}

static void
print_rows (DbAgentAnswer *answer)
{
  const char *const *columns = db_agent_answer_get_columns (answer);

  for (guint64 row = 0; row < db_agent_answer_get_n_rows (answer); row++)
    for (guint column = 0; columns[column] != NULL; column++)
      {
        g_autofree char *value = db_agent_answer_dup_value (answer, row, column);

        g_print ("%s=%s%c", columns[column], value != NULL ? value : "NULL",
                 columns[column + 1] != NULL ? ' ' : '\n');
      }
}

int
main (int argc, char *argv[])
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbAgentSession) session = NULL;
  g_autoptr (DbAgentAnswer) answer = NULL;

  if (argc != 3)
    {
      g_printerr ("Usage: %s DATABASE QUESTION\n", argv[0]);
      return 2;
    }

  if ((session = db_agent_session_new (&error)) == NULL
      || !db_agent_session_add_database (session, argv[1], NULL, &error)
      || (answer = db_agent_session_ask (session, argv[2], event_cb, NULL, NULL, &error)) == NULL)
    {
      g_printerr ("%s\n", error->message);
      return 1;
    }

  g_print ("\n");
  print_rows (answer);
  return 0;
}
