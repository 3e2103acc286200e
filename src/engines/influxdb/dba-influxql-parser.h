#pragma once

#include "sql/dba-tokens.h"

typedef struct _DbaInfluxSelect DbaInfluxSelect;

/* One entry of a select list. */
typedef struct
{
  char *name;           /* as the server will call it; empty for a bare wildcard */
  GPtrArray *fields;    /* the names whose values it gives */
  gboolean is_wildcard; /* it stands for any columns, each called NAME_COLUMN if it has a name */
  gboolean only_counts;
} DbaInfluxItem;

/* A measurement, those that match a pattern, or a subquery. */
typedef struct
{
  char *database; /* these two may be NULL */
  char *policy;
  char *name;
  char *pattern; /* with its slashes */
  DbaInfluxSelect *select;
  GPtrArray *tables; /* of DbaTable, for the analyzer to fill */
} DbaInfluxSource;

struct _DbaInfluxSelect
{
  GPtrArray *items;
  GPtrArray *sources;
  GPtrArray *mentions; /* every name of a field or a tag, in any clause */
};

typedef enum
{
  DBA_INFLUX_SELECT,
  DBA_INFLUX_EXPLAIN,
  DBA_INFLUX_SHOW_KEYS,   /* the structure of its sources */
  DBA_INFLUX_SHOW_TAGS,   /* the values of their tags, of which any that it mentions */
  DBA_INFLUX_SHOW_SERIES, /* the values of all their tags */
  DBA_INFLUX_SHOW_POLICIES,
  DBA_INFLUX_SHOW_OTHER, /* about the server */
} DbaInfluxVerb;

/* Parses a statement that begins with SELECT, EXPLAIN or SHOW, and refuses one that writes. A SHOW
 * has sources too. */
DbaInfluxSelect *dba_influxql_parse (const DbaTokens *tokens, DbaInfluxVerb *verb, GError **error);
void dba_influx_select_free (DbaInfluxSelect *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaInfluxSelect, dba_influx_select_free)
