#pragma once

#include "db/dba-plan.h"
#include "sql/dba-tokens.h"

/* A plan as a model may read it: without its raw text and details, and with [masked] for literals
 * that are not in @statement. With @strict that is in every condition, and otherwise in those
 * that hold something that looks personal. */
DbaPlan *dba_plan_mask (const DbaPlan *plan, const DbaTokens *statement, gboolean strict,
                        GError **error);
