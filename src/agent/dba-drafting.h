#pragma once

#include "agent/dba-loop.h"
#include "knowledge/dba-topic.h"

/* A turn for a small model, which does one thing well at a time. It is shown only the tables that
 * the question needs and asked for nothing but a query; then it is shown only the rows. Every query
 * that runs is a step of the history. */

/* Blocks. What the turn's question is about, or NULL if the turn is not one to take this way. */
DbaTopic *dba_drafting_find_topic (DbaLoop *loop);

/* Blocks. On success the history ends in the answer. */
gboolean dba_drafting_run (DbaLoop *loop, const DbaTopic *topic, GError **error);
