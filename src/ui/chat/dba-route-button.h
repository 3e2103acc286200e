#pragma once

#include "ui/chat/dba-chat-item.h"

/* The line under a question that names its role and why. Its menu activates chat.answer-as. */
GtkWidget *dba_route_button_new (DbaChatItem *item);
