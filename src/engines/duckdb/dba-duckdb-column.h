#pragma once

#include "engines/duckdb/dba-duckdb-library.h"
#include "table/dba-cell.h"

/* Reads one column of a result as cells. Lists, structs, maps and unions become JSON. */
typedef struct _DbaDuckdbColumn DbaDuckdbColumn;

/* Takes @type. NULL if it is, or holds, a type that is newer than this code. */
DbaDuckdbColumn *dba_duckdb_column_new (DuckType *type);
void dba_duckdb_column_free (DbaDuckdbColumn *self);

const char *dba_duckdb_column_get_type_name (DbaDuckdbColumn *self);
DbaKind dba_duckdb_column_get_kind (DbaDuckdbColumn *self);

/* Turns to the column's vector in another chunk. */
void dba_duckdb_column_load (DbaDuckdbColumn *self, DuckVector *vector);

/* Lends the cell until the next call, or until the chunk is destroyed. */
DbaCell dba_duckdb_column_read (DbaDuckdbColumn *self, guint64 row);
