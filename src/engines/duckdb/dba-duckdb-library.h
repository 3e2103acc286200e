#pragma once

#include <gio/gio.h>

/* The part of DuckDB's C interface that we use, as of 1.3. Few distributions package the library,
 * and it is large, so it is loaded when it is first needed. Functions that return a state give 0
 * for success. */

typedef struct _DuckAppender DuckAppender;
typedef struct _DuckChunk DuckChunk;
typedef struct _DuckConfig DuckConfig;
typedef struct _DuckConnection DuckConnection;
typedef struct _DuckDatabase DuckDatabase;
typedef struct _DuckPrepared DuckPrepared;
typedef struct _DuckScript DuckScript;
typedef struct _DuckType DuckType;
typedef struct _DuckValue DuckValue;
typedef struct _DuckVector DuckVector;

typedef struct
{
  guint64 counts[3];
  gpointer pointers[3];
} DuckResult;

typedef struct
{
  guint64 lower;
  gint64 upper;
} DuckHuge;

typedef struct
{
  guint8 width;
  guint8 scale;
  DuckHuge value;
} DuckDecimal;

typedef struct
{
  gint32 months;
  gint32 days;
  gint64 micros;
} DuckInterval;

typedef enum
{
  DUCK_SELECT = 1,
  DUCK_INSERT = 2,
  DUCK_UPDATE = 3,
  DUCK_EXPLAIN = 4,
  DUCK_DELETE = 5,
  DUCK_CREATE = 7,
  DUCK_TRANSACTION = 10,
} DuckVerb;

typedef enum
{
  DUCK_GIVES_COUNT = 1,
  DUCK_GIVES_NOTHING = 2,
  DUCK_GIVES_ROWS = 3,
} DuckOutcome;

/* A date, a time or a timestamp is a struct of one integer, and is passed as that integer is. */
/* clang-format off */
#define DBA_DUCKDB_FUNCTIONS(F) \
  F (void, free, (gpointer)) \
  F (int, create_config, (DuckConfig **)) \
  F (int, set_config, (DuckConfig *, const char *, const char *)) \
  F (void, destroy_config, (DuckConfig **)) \
  F (int, open_ext, (const char *, DuckDatabase **, DuckConfig *, char **)) \
  F (void, close, (DuckDatabase **)) \
  F (int, connect, (DuckDatabase *, DuckConnection **)) \
  F (void, disconnect, (DuckConnection **)) \
  F (void, interrupt, (DuckConnection *)) \
  F (int, query, (DuckConnection *, const char *, DuckResult *)) \
  F (guint64, extract_statements, (DuckConnection *, const char *, DuckScript **)) \
  F (const char *, extract_statements_error, (DuckScript *)) \
  F (void, destroy_extracted, (DuckScript **)) \
  F (int, prepare, (DuckConnection *, const char *, DuckPrepared **)) \
  F (int, prepare_extracted_statement, (DuckConnection *, DuckScript *, guint64, DuckPrepared **)) \
  F (const char *, prepare_error, (DuckPrepared *)) \
  F (DuckVerb, prepared_statement_type, (DuckPrepared *)) \
  F (void, destroy_prepare, (DuckPrepared **)) \
  F (guint64, nparams, (DuckPrepared *)) \
  F (int, bind_null, (DuckPrepared *, guint64)) \
  F (int, bind_boolean, (DuckPrepared *, guint64, _Bool)) \
  F (int, bind_int64, (DuckPrepared *, guint64, gint64)) \
  F (int, bind_double, (DuckPrepared *, guint64, double)) \
  F (int, bind_decimal, (DuckPrepared *, guint64, DuckDecimal)) \
  F (int, bind_blob, (DuckPrepared *, guint64, const void *, guint64)) \
  F (int, bind_varchar_length, (DuckPrepared *, guint64, const char *, guint64)) \
  F (int, execute_prepared, (DuckPrepared *, DuckResult *)) \
  F (int, execute_prepared_streaming, (DuckPrepared *, DuckResult *)) \
  F (const char *, result_error, (DuckResult *)) \
  F (DuckOutcome, result_return_type, (DuckResult)) \
  F (guint64, rows_changed, (DuckResult *)) \
  F (guint64, column_count, (DuckResult *)) \
  F (const char *, column_name, (DuckResult *, guint64)) \
  F (DuckType *, column_logical_type, (DuckResult *, guint64)) \
  F (void, destroy_result, (DuckResult *)) \
  F (DuckChunk *, fetch_chunk, (DuckResult)) \
  F (guint64, data_chunk_get_size, (DuckChunk *)) \
  F (DuckVector *, data_chunk_get_vector, (DuckChunk *, guint64)) \
  F (void, destroy_data_chunk, (DuckChunk **)) \
  F (gpointer, vector_get_data, (DuckVector *)) \
  F (guint64 *, vector_get_validity, (DuckVector *)) \
  F (DuckVector *, list_vector_get_child, (DuckVector *)) \
  F (DuckVector *, array_vector_get_child, (DuckVector *)) \
  F (DuckVector *, struct_vector_get_child, (DuckVector *, guint64)) \
  F (int, get_type_id, (DuckType *)) \
  F (char *, logical_type_get_alias, (DuckType *)) \
  F (guint8, decimal_width, (DuckType *)) \
  F (guint8, decimal_scale, (DuckType *)) \
  F (int, decimal_internal_type, (DuckType *)) \
  F (int, enum_internal_type, (DuckType *)) \
  F (char *, enum_dictionary_value, (DuckType *, guint64)) \
  F (DuckType *, list_type_child_type, (DuckType *)) \
  F (DuckType *, array_type_child_type, (DuckType *)) \
  F (guint64, array_type_array_size, (DuckType *)) \
  F (guint64, struct_type_child_count, (DuckType *)) \
  F (char *, struct_type_child_name, (DuckType *, guint64)) \
  F (DuckType *, struct_type_child_type, (DuckType *, guint64)) \
  F (void, destroy_logical_type, (DuckType **)) \
  F (DuckValue *, create_date, (gint32)) \
  F (DuckValue *, create_time_tz_value, (guint64)) \
  F (DuckValue *, create_interval, (DuckInterval)) \
  F (char *, get_varchar, (DuckValue *)) \
  F (void, destroy_value, (DuckValue **)) \
  F (int, appender_create, (DuckConnection *, const char *, const char *, DuckAppender **)) \
  F (int, append_blob, (DuckAppender *, const void *, guint64)) \
  F (int, append_null, (DuckAppender *)) \
  F (int, append_varchar_length, (DuckAppender *, const char *, guint64)) \
  F (int, appender_end_row, (DuckAppender *)) \
  F (int, appender_flush, (DuckAppender *)) \
  F (const char *, appender_error, (DuckAppender *)) \
  F (int, appender_destroy, (DuckAppender **))

#define DBA_DUCKDB_MEMBER(type, name, parameters) type (*name) parameters; /* NOLINT */
/* clang-format on */

typedef struct
{
  DBA_DUCKDB_FUNCTIONS (DBA_DUCKDB_MEMBER)
} DbaDuckdbLibrary;

/* Filled in once dba_duckdb_load() has succeeded. */
extern DbaDuckdbLibrary dba_duckdb;

/* Blocks; any thread. The error says what to install. */
gboolean dba_duckdb_load (GError **error);

/* A database, in memory if @path is NULL, that fetches no extensions and spills to a folder of its
 * own. It can still reach other files: see dba_duckdb_lock(). */
DuckDatabase *dba_duckdb_open (const char *path, gboolean read_only, GError **error);

/* Runs statements of our own, and drops their rows. */
gboolean dba_duckdb_run (DuckConnection *connection, GError **error, const char *format, ...)
    G_GNUC_PRINTF (3, 4);

/* Closes the database to every file but its own and @allowed_path, which may be NULL, for good. */
gboolean dba_duckdb_lock (DuckConnection *connection, const char *allowed_path, GError **error);
