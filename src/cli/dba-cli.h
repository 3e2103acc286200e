#pragma once

#include "app/dba-conversation.h"
#include "cli/dba-options.h"

/* One run of the program. */
typedef struct
{
  DbaCore *core;
  DbaOptions *options;
  char **operands;           /* what follows the command's name; ends in NULL */
  GCancellable *cancellable; /* fires on Ctrl+C */
  int status;                /* to exit with, if there is no error */
} DbaCli;

/* The rows of the table in dba-commands.c. An error decides the exit status. */
gboolean dba_cli_run_window (DbaCli *self, GError **error);
gboolean dba_cli_run_chat (DbaCli *self, GError **error);
gboolean dba_cli_run_ask (DbaCli *self, GError **error);
gboolean dba_cli_run_query (DbaCli *self, GError **error);
gboolean dba_cli_run_tool (DbaCli *self, GError **error);
gboolean dba_cli_run_route (DbaCli *self, GError **error);
gboolean dba_cli_run_plan (DbaCli *self, GError **error);
gboolean dba_cli_run_health (DbaCli *self, GError **error);
gboolean dba_cli_run_import (DbaCli *self, GError **error);
gboolean dba_cli_run_dictionary (DbaCli *self, GError **error);
gboolean dba_cli_run_knowledge_list (DbaCli *self, GError **error);
gboolean dba_cli_run_knowledge_export (DbaCli *self, GError **error);
gboolean dba_cli_run_knowledge_import (DbaCli *self, GError **error);
gboolean dba_cli_run_knowledge_documents (DbaCli *self, GError **error);
gboolean dba_cli_run_index (DbaCli *self, GError **error);
gboolean dba_cli_run_serve (DbaCli *self, GError **error);
gboolean dba_cli_run_mcp_serve (DbaCli *self, GError **error);
gboolean dba_cli_run_eval (DbaCli *self, GError **error);
gboolean dba_cli_run_db_add (DbaCli *self, GError **error);
gboolean dba_cli_run_db_list (DbaCli *self, GError **error);
gboolean dba_cli_run_db_use (DbaCli *self, GError **error);
gboolean dba_cli_run_db_remove (DbaCli *self, GError **error);
gboolean dba_cli_run_provider_add (DbaCli *self, GError **error);
gboolean dba_cli_run_provider_list (DbaCli *self, GError **error);
gboolean dba_cli_run_provider_remove (DbaCli *self, GError **error);
gboolean dba_cli_run_models (DbaCli *self, GError **error);
gboolean dba_cli_run_models_pull (DbaCli *self, GError **error);
gboolean dba_cli_run_models_remove (DbaCli *self, GError **error);
gboolean dba_cli_run_conversations_list (DbaCli *self, GError **error);
gboolean dba_cli_run_conversations_export (DbaCli *self, GError **error);
gboolean dba_cli_run_conversations_rename (DbaCli *self, GError **error);
gboolean dba_cli_run_conversations_remove (DbaCli *self, GError **error);
gboolean dba_cli_run_mcp_list (DbaCli *self, GError **error);
gboolean dba_cli_run_mcp_test (DbaCli *self, GError **error);
gboolean dba_cli_run_skills_list (DbaCli *self, GError **error);
gboolean dba_cli_run_skills_show (DbaCli *self, GError **error);
gboolean dba_cli_run_theme_list (DbaCli *self, GError **error);
gboolean dba_cli_run_theme_set (DbaCli *self, GError **error);
gboolean dba_cli_run_config_list (DbaCli *self, GError **error);
gboolean dba_cli_run_config_set (DbaCli *self, GError **error);
gboolean dba_cli_run_trust (DbaCli *self, GError **error);

/* These add to the message on standard error: a dialog, and the JSON of a tool's result. */
void dba_cli_report_window (DbaCli *self, const GError *error);
void dba_cli_report_tool (DbaCli *self, const GError *error);

/* If the folder's files ask for more than they get, asks the person, or says so when there is no
 * terminal. */
gboolean dba_cli_offer_trust (DbaCli *self, GError **error);

char *dba_cli_read_input (DbaCli *self, GError **error);

/* The first operand, or standard input if that is "-". */
char *dba_cli_read_operand (DbaCli *self, GError **error);

/* The same, stripped. An empty one is an error. */
char *dba_cli_read_question (DbaCli *self, GError **error);

/* The one that --resume names, or a new one. */
DbaConversation *dba_cli_open_conversation (DbaCli *self, GError **error);

/* Returns: (element-type DbaGuard): those of --db or --demo; otherwise the one that @conversation,
 * which may be NULL, was about; otherwise the default. */
GPtrArray *dba_cli_open_databases (DbaCli *self, DbaConversation *conversation, GError **error);

/* The same, for a command that takes only one. */
DbaGuard *dba_cli_open_database (DbaCli *self, GError **error);
