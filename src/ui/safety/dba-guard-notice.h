#pragma once

#include "db/dba-engine.h"

#include <adwaita.h>

/* Says that the guard is the only layer on an engine with no read-only mode, and advises a
 * read-only account. It is hidden for any other engine. */
#define DBA_TYPE_GUARD_NOTICE (dba_guard_notice_get_type ())
G_DECLARE_FINAL_TYPE (DbaGuardNotice, dba_guard_notice, DBA, GUARD_NOTICE, AdwPreferencesGroup)

void dba_guard_notice_set_engine (DbaGuardNotice *self, const DbaEngine *engine);
