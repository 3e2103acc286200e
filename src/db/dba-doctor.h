#pragma once

#include "db/dba-engine.h"
#include "db/dba-health.h"

/* How an engine checks its health: a table of checks, and one of remedies.
 *
 * A check is a query in data/engines/ENGINE/health. Its columns mean something by their names:
 *
 *   grade_KIND                the DbaSeverity of a finding of that kind about this row, or NULL
 *   schema_name, table_name   what the row is about; the scope applies to these and to target_table
 *   query, *_query            another session's statement
 *   _object                   tells findings about one table apart, where index_name does not
 *   _is_unlisted              the row is for a judge alone
 *   _*                        not shown, like the grades
 *
 * The first check gives one row of facts, which fill in the later queries and the notes. On an
 * engine that reads its catalog by schema, a query with question marks runs once for each.
 *
 * Queries, notes, findings and remedies are templates. {column} is a value worded for a person, or
 * in SQL a quoted name; {=column} is the value as it is. Text in [[ ]] is left out if a value
 * within it is NULL. There {?column} asks for a value without showing it, and {!column} for none.
 */

typedef struct _DbaExam DbaExam;

/* A row: its columns' names and their text, without the NULLs. */
typedef GHashTable DbaExamRow;

typedef struct
{
  const char *id; /* and the name of its file */
  const char *title;
  const char *note; /* optional: how to read it */
  gboolean is_deep;
  gboolean is_record;
  gboolean is_about_statements; /* a row whose statement is withheld says nothing */

  /* Optional, each the name of a fact. */
  const char *needs; /* if false, the check does not run and @unmet says why */
  const char *unmet;
  const char *limited_by; /* if true, the check sees a part and @limit says which */
  const char *limit;
  const char *variant; /* if true, its name ends the file's */

  /* Optional. Runs once every check has its rows, for findings that take more than a grade. */
  void (*judge) (DbaExam *exam, GPtrArray *rows);

  /* Optional, in place of a query. Blocks. Gives finished rows, with columns named as above. */
  DbaResult *(*fetch) (DbaSession *session, guint timeout_ms, GCancellable *cancellable,
                       GError **error);
} DbaCheck;

typedef struct
{
  const char *kind;      /* of dba-ailments.c */
  const char *sql;       /* or NULL */
  const char *trade_off; /* optional: in place of the ailment's */
  const char *caveat;    /* optional: after it */
} DbaRemedy;

/* How a kind of finding is put, on any engine. */
typedef struct
{
  const char *kind;
  const char *title;
  const char *evidence;
  const char *trade_off;
  gboolean creates_index;
  gboolean is_slow;
} DbaAilment;

struct _DbaDoctor
{
  const DbaCheck *checks;     /* in order of urgency; ends in a zeroed one */
  const DbaRemedy *remedies;  /* ends in a zeroed one */
  const DbaAilment *ailments; /* optional: kinds of this engine alone; ends in a zeroed one */
  gboolean has_setup;         /* setup.sql precedes each check but the first */
  const char *counters;       /* optional: how long they have run, which becomes that fact */
  const char *damage_code; /* optional: the engine's code for a failure that is itself a finding */

  /* Optional. Makes a statement, as the server lists it, fit to run. @tables ends in NULL. */
  char *(*mend_statement) (const char *sql, const char *const *tables);
};

/* They lie in one array, in order of urgency. */
const DbaAilment *dba_ailments_find (const char *kind);

/* Judges for any engine. Their files say which columns they read. */
void dba_judge_indexes (DbaExam *exam, GPtrArray *rows);
void dba_judge_foreign_keys (DbaExam *exam, GPtrArray *rows);
void dba_judge_scans (DbaExam *exam, GPtrArray *rows);

/* For judges. */

const DbaDialect *dba_exam_get_dialect (DbaExam *self);

/* Lends the DbaExamRows of a check, those out of scope too; NULL if it did not run. */
GPtrArray *dba_exam_get_rows (DbaExam *self, const char *id);

/* Blocks. Gives the first cell of each row; NULL on a failure, which the section then notes. */
GStrv dba_exam_ask (DbaExam *self, const char *sql, const DbaCell *parameters, guint n_parameters);
const char *dba_exam_get_sql (DbaExam *self, const char *name);

/* Does nothing for a row that is out of scope, or that has such a finding already. */
void dba_exam_add_finding (DbaExam *self, const char *kind, DbaSeverity severity, DbaExamRow *row);

/* Gives @row a new index's free name and its quoted columns, as _new_index and _new_columns.
 * Returns: FALSE if another finding has proposed that index. */
gboolean dba_exam_propose_index (DbaExam *self, DbaExamRow *row, const char *const *columns);

/* Lends a value of the row, or for a NULL @row of the facts; or NULL. Every row has counters and
 * schema_name. */
const char *dba_exam_look_up (DbaExam *self, DbaExamRow *row, const char *name);
char *dba_exam_expand (DbaExam *self, DbaExamRow *row, const char *template, gboolean is_sql);

const char *dba_exam_row_get (DbaExamRow *row, const char *name);
gint64 dba_exam_row_get_int (DbaExamRow *row, const char *name, gint64 fallback);

/* @name must outlive the row. A NULL @value removes it. */
void dba_exam_row_set (DbaExamRow *row, const char *name, const char *value);

/* Whether the reader may not learn of the row. */
gboolean dba_exam_row_is_barred (DbaExamRow *row);
