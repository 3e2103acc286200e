#pragma once

#include "sql/dba-tokens.h"

/* One CREATE INDEX, taken apart. What runs is always put together again from these parts, so
 * nothing that the parser did not understand can reach a server. */

/* Where the engines' CREATE INDEX statements part. */
typedef struct
{
  const DbaDialect *dialect;
  const char *methods;       /* what may follow USING, separated by spaces; or NULL */
  const char *online_word;   /* before the name, keeps writers going; or NULL */
  const char *online_clause; /* the same, at the end; or NULL */
  gboolean qualifies_index;  /* the schema goes before the index's name, and not the table's */
  gboolean has_where;
  gboolean has_prefixes; /* (title(20)) indexes the start of a column, and USING comes last */
  gboolean has_classes;  /* operator classes, NULLS FIRST, INCLUDE and WITH */
  guint max_name_bytes;
} DbaIndexGrammar;

typedef struct
{
  char *column;     /* unquoted; NULL for an expression */
  char *expression; /* as it was written; NULL for a column */
  guint prefix;     /* characters of the column; 0 for all */
  char *traits;     /* its collation and operator class, or NULL */
  gboolean descending;
  char *nulls; /* "NULLS FIRST", "NULLS LAST" or NULL */
} DbaIndexKey;

typedef struct
{
  const DbaIndexGrammar *grammar;
  gboolean unique;
  char *name;   /* or NULL */
  char *schema; /* or NULL */
  char *table;
  char *method;        /* in lower case; NULL for a B-tree */
  GPtrArray *keys;     /* of DbaIndexKey */
  GPtrArray *included; /* of names */
  char *storage;       /* what is inside WITH (), or NULL */
  char *where;         /* or NULL */
} DbaIndexSpec;

DbaIndexSpec *dba_index_spec_new (const DbaIndexGrammar *grammar, const char *schema,
                                  const char *table);
void dba_index_spec_free (DbaIndexSpec *self);

/* Appends an empty key and lends it. */
DbaIndexKey *dba_index_spec_add_key (DbaIndexSpec *self);

/* Anything but one plain CREATE INDEX is DBA_ERROR_REFUSED. Expressions are only known to be whole
 * and to hold no subquery: see dba_index_spec_dup_probe(). */
DbaIndexSpec *dba_index_spec_parse (const DbaIndexGrammar *grammar, const char *sql,
                                    GError **error);

/* The statement. It needs a name. */
char *dba_index_spec_to_sql (const DbaIndexSpec *self, gboolean online);

/* A SELECT of no rows that opens, reads and calls all that building the index would. */
char *dba_index_spec_dup_probe (const DbaIndexSpec *self);

/* For people: "orders (customer_id, placed DESC)". */
char *dba_index_spec_dup_title (const DbaIndexSpec *self);

/* The column or the expression, as SQL. */
char *dba_index_key_dup_value (const DbaIndexKey *key, const DbaDialect *dialect);

/* Whether two expressions are the same but for case, quotes, casts and needless parentheses. */
gboolean dba_sql_is_same_expression (const DbaDialect *dialect, const char *one, const char *other);

/* Whether @self can do all that @other would. */
gboolean dba_index_spec_covers (const DbaIndexSpec *self, const DbaIndexSpec *other);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaIndexSpec, dba_index_spec_free)
