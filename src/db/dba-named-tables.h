#pragma once

#include "db/dba-catalog.h"

/* The tables that a text names. These are guesses, which choose what is shown or found first;
 * nothing is allowed or refused by them. Each adds to @tables, of DbaTable, those that it lacks. */

void dba_named_tables_add (GPtrArray *tables, DbaCatalog *catalog, const char *written);

/* @statement is in the catalog's language, and may be wrong or half written. */
void dba_named_tables_add_from (GPtrArray *tables, DbaCatalog *catalog, const char *statement);
