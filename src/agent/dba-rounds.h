#pragma once

#include "agent/dba-loop.h"

/* Blocks. The usual turn: the model reads the conversation and calls tools until it answers. */
gboolean dba_rounds_run (DbaLoop *loop, GError **error);
