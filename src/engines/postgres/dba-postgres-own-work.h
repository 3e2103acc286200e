#pragma once

#include "db/dba-plan.h"

/* Fills in the own time, cost and buffers of an arranged plan's nodes from their totals. On entry,
 * buffers_read is a total too. */
void dba_postgres_find_own_work (DbaPlan *plan);
