#pragma once

#include "table/csv/dba-csv-date.h"
#include "table/csv/dba-csv-number.h"
#include "table/dba-value-type.h"

/* The ways in which a value can be read. */
typedef enum
{
  DBA_READS_POINT = 1 << 0, /* as a number with that decimal mark */
  DBA_READS_COMMA = 1 << 1,
  DBA_READS_DAY_FIRST = 1 << 2,
  DBA_READS_MONTH_FIRST = 1 << 3,
  DBA_READS_BOOLEAN = 1 << 4,
  DBA_READS_BINARY = 1 << 5,
} DbaCsvReading;

#define DBA_READS_NUMBER (DBA_READS_POINT | DBA_READS_COMMA)
#define DBA_READS_DATE (DBA_READS_DAY_FIRST | DBA_READS_MONTH_FIRST)

/* A value, for a message. */
typedef struct
{
  guint64 line; /* 0 if there is none */
  char *text;
} DbaCsvExample;

/* What the numbers of a column are like, if they are read with one decimal mark. */
typedef struct
{
  guint digits; /* the most before the mark */
  guint scale;  /* and after it */
  gboolean has_exponent;
  gboolean exceeds_integer;
  gboolean exceeds_double;
} DbaCsvRange;

/* What the values of one column have shown so far. Zeroed, it has seen none. */
typedef struct
{
  guint ruled_out; /* of DbaCsvReading */
  guint seen;
  guint64 n_values;
  guint n_odd; /* of those, the ones that are plain text; counted only while they are few */
  DbaCsvRange ranges[2];
  char unit[DBA_CSV_UNIT_BYTES]; /* of its first number that has one; or empty */
  guint time_scale;
  DbaCsvExample twofold; /* the first that could mean two things */
  DbaCsvExample odd;     /* the first that made the column text */
} DbaCsvTally;

/* @cell is not NULL. Returns whether the column's type, or how it is read, may have changed. */
gboolean dba_csv_tally_add (DbaCsvTally *self, const DbaCell *cell, guint64 line);
void dba_csv_tally_clear (DbaCsvTally *self);

/* The decimal mark that its values prove, or '\0'. */
char dba_csv_tally_get_mark (const DbaCsvTally *self);

/* Whether it holds a comma in a number. */
gboolean dba_csv_tally_has_comma (const DbaCsvTally *self);
DbaValueType dba_csv_tally_get_type (const DbaCsvTally *self, char mark);

/* Whether it is text only because of a few of its values, or in spite of a unit. */
gboolean dba_csv_tally_is_spoilt (const DbaCsvTally *self);

/* Reads true, false, t and f and, if @loosely, yes, no, y, n, 1 and 0. */
gboolean dba_csv_parse_boolean (const DbaCell *cell, gboolean loosely, gboolean *value);

/* Whether it is \x and pairs of hex digits. */
gboolean dba_csv_is_binary (const DbaCell *cell);
char *dba_csv_dup_excerpt (const DbaCell *cell);
