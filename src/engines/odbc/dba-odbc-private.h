#pragma once

#include "engines/odbc/dba-odbc-worker.h"
#include "engines/odbc/dba-odbc.h"

#include <sql.h>
#include <sqlext.h>

/* What a source says of itself. */
typedef struct
{
  char product[128];
  char version[128];
  char database[512];
  char escape[8]; /* in the patterns of catalog calls */
  SQLUINTEGER schema_usage;
  SQLUINTEGER catalog_usage;
  SQLUSMALLINT name_case;
  SQLUSMALLINT transactions;
} DbaOdbcFacts;

/* One connection. A job uses nothing but this, since whoever asked for it may have given up. */
typedef struct
{
  /* For the connection's user alone. */
  DbaWatch *watch;
  const DbaDialect *dialect;
  gboolean is_broken;
  gboolean is_encrypted;
  gboolean is_in_transaction;
  DbaOdbcPurpose next_purpose;
  GArray *next_bindings; /* of a batch */
  gsize read_to;         /* in the rows */
  guint next_n_rows;

  /* Fixed once it is open. */
  DbaSessionMode mode;
  DbaOdbcWorker *worker;
  const DbaOdbcSource *source;
  GString *keywords; /* in UTF-16 */
  guint login_seconds;
  gboolean is_wide;
  SQLHENV environment;
  SQLHDBC connection;
  SQLHSTMT spare; /* to cancel through, where that frees a statement */
  char *stop_sql;
  DbaOdbcFacts facts;

  /* The statement. */
  DbaOdbcPurpose purpose;
  GString *texts[3]; /* its SQL, or a catalog call's names; encoded for the driver */
  GArray *bindings;
  guint n_rows; /* of parameters */
  SQLUSMALLINT *outcomes;
  SQLHSTMT statement;
  int is_fetching; /* atomic */
  GArray *columns;
  gint64 n_affected;
  GString *rows; /* some of them, packed */
  GString *piece;
  gboolean has_more;

  /* A job's failure. */
  GError *error;
  char state[6];
  int number;
} DbaOdbc;

/* Calls the function or its Unicode twin, for text from dba_odbc_encode(). */
#define DBA_ODBC_CALL(self, function, ...)                                                         \
  ((self)->is_wide ? function##W (__VA_ARGS__) : function (__VA_ARGS__))

static inline void
dba_odbc_free_text (GString *text)
{
  if (text != NULL)
    g_string_free (text, TRUE);
}

/* dba-odbc-driver.c */

/* Runs a job for the connection's user, and gives its error. */
gboolean dba_odbc_run (DbaOdbc *self, DbaOdbcJob job, GError **error);

/* For jobs. */

/* dba-odbc-statement.c */

void dba_odbc_forget_statement (DbaOdbc *self);

/* dba-odbc-errors.c, for jobs. A check is FALSE after a failure, of which it keeps the first. */

gboolean dba_odbc_check (DbaOdbc *self, SQLRETURN outcome, SQLSMALLINT type, SQLHANDLE handle);
gboolean dba_odbc_check_statement (DbaOdbc *self, SQLRETURN outcome);
gboolean dba_odbc_is_dead (DbaOdbc *self);

/* For the connection's user: turns the error of connecting into one about @target. */
void dba_odbc_explain_login (DbaOdbc *self, const DbaTarget *target, GError **error);

/* dba-odbc-text.c */

/* Appends valid UTF-8, which may hold NULs, as UTF-16 or as it is. */
void dba_odbc_append_encoded (GString *out, gboolean is_wide, const char *text, gsize length);
void dba_odbc_append_decoded (GString *out, gboolean is_wide, const char *bytes, gsize size);

/* With a terminator of either width. */
GString *dba_odbc_encode (gboolean is_wide, const char *text, gssize length);

/* From terminated text in a buffer of @size bytes. */
char *dba_odbc_decode (gboolean is_wide, gconstpointer buffer, gsize size);

/* dba-odbc-rows.c */

typedef struct
{
  char *name;
  char *type;
  DbaKind kind;
  SQLSMALLINT sql_type;
  gboolean is_untyped; /* so each value goes by its looks */
} DbaOdbcColumn;

DbaKind dba_odbc_get_kind (SQLSMALLINT sql_type, const char *type);

/* For jobs. */
gboolean dba_odbc_read_columns (DbaOdbc *self, guint n_columns);
gboolean dba_odbc_pack_row (DbaOdbc *self);

/* For the connection's user. */
void dba_odbc_unpack_row (DbaOdbc *self, DbaRun *run);

/* dba-odbc-parameters.c */

/* Copies @n_rows rows of @n_columns cells into the arrays that a driver reads. */
GArray *dba_odbc_new_bindings (DbaOdbc *self, const DbaCell *cells, guint n_columns, guint n_rows,
                               const DbaValueType *types, GError **error);

/* For jobs. */
gboolean dba_odbc_bind (DbaOdbc *self);
