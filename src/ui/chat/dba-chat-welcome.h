#pragma once

#include "table/csv/dba-csv.h"

#include <adwaita.h>

/* What an empty conversation shows: questions to start with, which activate chat.ask, or what must
 * be set up first. */
#define DBA_TYPE_CHAT_WELCOME (dba_chat_welcome_get_type ())
G_DECLARE_FINAL_TYPE (DbaChatWelcome, dba_chat_welcome, DBA, CHAT_WELCOME, AdwBin)

/* @database is NULL if none is open, and @questions is NULL while its catalog is unknown. */
void dba_chat_welcome_update (DbaChatWelcome *self, const char *database,
                              const char *const *questions, gboolean needs_model);

/* Says what was left out of a CSV file, or assumed. NULL for any other database. */
void dba_chat_welcome_show_sheet (DbaChatWelcome *self, DbaCsv *sheet);
