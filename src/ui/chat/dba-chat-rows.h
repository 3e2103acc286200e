#pragma once

#include "ui/chat/dba-chat-item.h"
#include "ui/common/dba-lazy-list.h"

/* The widgets of DbaChatItem. Their buttons activate the pane's actions, with a step's index:
 * chat.edit, chat.regenerate, chat.show-result, chat.open-tab and chat.show-requests; and
 * chat.retry. */
extern const DbaRowFactory dba_chat_row_factory;
