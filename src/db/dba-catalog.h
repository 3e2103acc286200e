#pragma once

#include "sql/dba-dialect.h"
#include "table/dba-cell.h"

/* A snapshot of a database's structure. It is not changed once loaded, so threads share it freely.
 * The catalog owns everything below it. Strings are UTF-8; arrays are never NULL. */

typedef struct
{
  const char *name;
  const char *type;
  DbaKind kind;
  gboolean nullable;
  gboolean primary_key;
  gboolean generated;
  const char *default_value; /* SQL, or NULL */
  const char *comment;       /* or NULL */
  int number;                /* the engine's own for it within the table */
} DbaTableColumn;

typedef struct
{
  const char *name;   /* or NULL */
  GPtrArray *columns; /* of names */
  const char *target_schema;
  const char *target_table;
  GPtrArray *target_columns; /* of names */
  const char *on_delete;     /* such as "CASCADE"; NULL for no action */
  const char *on_update;
} DbaForeignKey;

typedef struct
{
  const char *name;
  GPtrArray *columns; /* of names or expressions */
  gboolean unique;
  gboolean primary;
  const char *definition; /* or NULL */
} DbaIndex;

typedef enum
{
  DBA_TABLE_TABLE,
  DBA_TABLE_VIEW,
  DBA_TABLE_MATERIALIZED_VIEW,
  DBA_TABLE_FOREIGN, /* a foreign or virtual table */
} DbaTableKind;

typedef struct
{
  const char *schema; /* "main" on SQLite, the database on MySQL */
  const char *name;
  DbaTableKind kind;
  const char *comment;    /* or NULL */
  const char *definition; /* a view's SELECT; on SQLite, any table's or view's CREATE statement */
  gint64 row_estimate;    /* -1 if unknown */
  gint64 size_bytes;      /* -1 if unknown */
  gboolean cannot_roll_back;
  GPtrArray *columns;      /* of DbaTableColumn */
  GPtrArray *foreign_keys; /* of DbaForeignKey */
  GPtrArray *indexes;      /* of DbaIndex */
  guint32 id;              /* PostgreSQL's OID; otherwise 0 */
} DbaTable;

typedef enum
{
  DBA_ROUTINE_FUNCTION,
  DBA_ROUTINE_PROCEDURE,
  DBA_ROUTINE_TRIGGER,
} DbaRoutineKind;

typedef struct
{
  const char *schema;
  const char *name;
  DbaRoutineKind kind;
  const char *signature;  /* arguments and result, or a trigger's timing and events */
  const char *table;      /* a trigger's; otherwise NULL */
  const char *definition; /* or NULL */
  const char *comment;    /* or NULL */
} DbaRoutine;

typedef struct
{
  const DbaDialect *dialect;
  const char *server_version; /* such as "PostgreSQL 15.4" */
  const char *default_schema; /* where a bare name is looked for first */
  GPtrArray *schemas;         /* of names, sorted, without the engine's own */
  GPtrArray *tables;          /* of DbaTable, by schema and name */
  GPtrArray *routines;        /* of DbaRoutine, by schema and name */
} DbaCatalog;

DbaCatalog *dba_catalog_ref (DbaCatalog *self);
void dba_catalog_unref (DbaCatalog *self);

/* By exact name. A NULL @schema is the default one. */
const DbaTable *dba_catalog_get_table (DbaCatalog *self, const char *schema, const char *name);

/* By a name as a person or a model writes it: qualified or not, quoted or not, in any case.
 * The error is G_IO_ERROR_NOT_FOUND, and names the nearest or the ambiguous tables. */
const DbaTable *dba_catalog_find_table (DbaCatalog *self, const char *written, GError **error);

/* The name as SQL: quoted where needed, and qualified outside the default schema. */
char *dba_catalog_dup_table_name (DbaCatalog *self, const DbaTable *table);

/* A catalog of the tables that @keep accepts, without keys that lead elsewhere and triggers of
 * other tables. It has the other routines that @keep accepts by their name. */
typedef gboolean (*DbaCatalogFilter) (const char *schema, const char *name, gpointer user_data);
DbaCatalog *dba_catalog_filter (DbaCatalog *self, DbaCatalogFilter keep, gpointer user_data);

const DbaTableColumn *dba_table_get_column (const DbaTable *table, const char *name);

/* Whether the column is part of a declared one. */
gboolean dba_table_is_foreign_key (const DbaTable *table, const char *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaCatalog, dba_catalog_unref)
