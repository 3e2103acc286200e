#pragma once

#include "app/dba-conversation.h"
#include "library/dbagent.h"

/* For the conversation's last turn. */
DbAgentAnswer *dba_library_new_answer (DbaConversation *conversation);
