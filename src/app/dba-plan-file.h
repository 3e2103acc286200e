#pragma once

#include "db/dba-plan.h"

#include <gio/gio.h>

#define DBA_PLAN_MAX_BYTES 50000000

/* These block. A saved or pasted plan is an engine's JSON or what dba_plan_to_json() gave, with
 * whatever a client or a log printed round it. @text is UTF-8. */
DbaPlan *dba_plan_parse (const char *text, GError **error);
DbaPlan *dba_plan_load (GFile *file, GCancellable *cancellable, GError **error);

/* Text that dba_plan_parse() reads back: the engine's own JSON where there is one, which other
 * programs read too. */
char *dba_plan_export (const DbaPlan *plan);
