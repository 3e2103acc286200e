#pragma once

#include "db/dba-connection.h"
#include "table/dba-progress.h"

/* What a database's own catalogs and counters say of its health. A report is not changed once it
 * is made, and owns everything below it. Its text is plain, translated UTF-8. */

typedef enum
{
  DBA_SEVERITY_NOTICE = 1,
  DBA_SEVERITY_WARNING,
  DBA_SEVERITY_CRITICAL,
} DbaSeverity;

typedef struct
{
  const char *kind;    /* a stable word, such as "unused_index" */
  const char *section; /* the id of the one that found it */
  DbaSeverity severity;
  char *schema; /* these three may be NULL */
  char *table;
  char *object; /* the index, constraint, session or statement's id */
  char *title;
  char *evidence;
  char *trade_off;
  char *sql;   /* the statements that would put it right; or NULL */
  char *query; /* the workload's statement that it is about; or NULL */
  gboolean creates_index;
  gboolean is_slow; /* the query's plan would tell more */
} DbaHealthFinding;

typedef enum
{
  DBA_SECTION_COMPLETE,
  DBA_SECTION_PARTIAL,     /* the account sees only a part */
  DBA_SECTION_UNAVAILABLE, /* the server lacks something, or refused */
  DBA_SECTION_SKIPPED,     /* it is for a deep scan */
} DbaSectionStatus;

typedef struct
{
  const char *id;
  const char *title;
  DbaSectionStatus status;
  char *note;                   /* or NULL */
  DbaResult *rows;              /* NULL unless it ran */
  gboolean is_record;           /* its one row is a list of figures */
  gboolean is_about_statements; /* each row has one of the workload's, as "query" */
} DbaHealthSection;

typedef struct
{
  const DbaEngine *engine;
  char *server; /* such as "PostgreSQL 15.4" */
  gboolean deep;
  gint64 elapsed_us;
  GPtrArray *findings; /* of DbaHealthFinding, the gravest first and those of a kind together */
  GPtrArray *sections; /* of DbaHealthSection */
} DbaHealthReport;

/* What a reader other than the person may learn. */
typedef struct
{
  /* Optional. With it, the engine's own messages are withheld too, as they may name any table. */
  gboolean (*may_name) (const char *schema, const char *table, gpointer user_data);

  /* What stands for another session's statement; NULL to withhold it. */
  char *(*dup_statement) (const char *sql, gpointer user_data);
  gpointer user_data;
} DbaHealthCensor;

typedef struct
{
  gboolean deep;
  guint timeout_ms;      /* for each check; 0 for the default */
  guint long_seconds;    /* after which a statement or a pause is long; 0 for a minute */
  DbaProgress *progress; /* or NULL */
} DbaHealthOptions;

/* Blocks; any thread. It fails only if the database cannot be reached at all, or on cancellation.
 * @censor may be NULL. Tools go through dba-guard-health.h. */
DbaHealthReport *dba_health_examine (DbaConnection *connection, const DbaHealthOptions *options,
                                     const DbaHealthCensor *censor, GCancellable *cancellable,
                                     GError **error);

DbaHealthReport *dba_health_report_new (void);
void dba_health_report_free (DbaHealthReport *self);
guint dba_health_report_count_sections (const DbaHealthReport *self, DbaSectionStatus status);

/* Such as "1 critical problem, 3 suggestions". */
char *dba_health_report_dup_summary (const DbaHealthReport *self);

/* The report for reading, with tables in the row format of that name. With @max_bytes other than 0
 * it says what it leaves out to fit. */
char *dba_health_report_to_text (const DbaHealthReport *self, const char *format, gsize max_bytes);
char *dba_health_report_to_json (const DbaHealthReport *self, gboolean with_rows);

/* A stable word for scripts. */
const char *dba_severity_get_name (DbaSeverity severity);

/* A column's name ends in its unit: _bytes, _seconds, _ms or _percent. These word a value, and the
 * name of a record's column, for a person. */
char *dba_health_format_value (const char *column, const char *value);
const char *dba_health_get_figure_title (const char *column);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaHealthReport, dba_health_report_free)
