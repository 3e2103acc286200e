#pragma once

#include "app/dba-conversation.h"
#include "knowledge/dba-skills.h"

/* What is left for the front end to do after a slash command. */
typedef enum
{
  DBA_SLASH_SHOW,  /* only show the text */
  DBA_SLASH_CLEAR, /* empty the view, and keep the conversation */
  DBA_SLASH_RESET, /* start a new conversation */
  DBA_SLASH_EXIT,
  DBA_SLASH_ASK, /* it names a skill: ask the line as a question */
} DbaSlashEffect;

typedef struct
{
  DbaCore *core;
  DbaConversation *conversation;
  GPtrArray *guards; /* of DbaGuard; may be empty */
} DbaSlashContext;

/* Whether a line that was typed is meant as a command. */
gboolean dba_slash_is_command (const char *line);

/* The commands, aliases and @skills that begin with @prefix, such as "/m", and one's summary for
 * the person. @skills may be NULL. */
GStrv dba_slash_complete (const char *prefix, const DbaSkills *skills);
const char *dba_slash_get_summary (const char *command, const DbaSkills *skills);

/* Blocks; any thread. Returns: Markdown to show, which may be empty. An unknown command is
 * DBA_ERROR_USAGE. */
char *dba_slash_run (const DbaSlashContext *context, const char *line, DbaSlashEffect *effect,
                     GCancellable *cancellable, GError **error);
