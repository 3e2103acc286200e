#pragma once

#include "ui/chat/dba-chat-item.h"

/* The folding rows of what a role or a format adds to an answer, and of a briefing. */
GtkWidget *dba_part_row_new (DbaChatItem *item);
GtkWidget *dba_briefing_row_new (DbaChatItem *item);
