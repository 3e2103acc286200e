#pragma once

#include "sql/dba-syntax.h"
#include "sql/dba-tokens.h"

/* A parser for the engines that do not lend us theirs. It is strict about clauses, which decide
 * what is opened, and loose about expressions, where any name counts as a column or a call. What it
 * cannot place is an error: G_IO_ERROR_INVALID_DATA or, in a strict grammar, DBA_ERROR_REFUSED. */

#define DBA_TIME_UNITS                                                                             \
  "YEAR QUARTER MONTH WEEK DAY HOUR MINUTE SECOND MILLISECOND MICROSECOND NANOSECOND YEARS "       \
  "QUARTERS MONTHS WEEKS DAYS HOURS MINUTES SECONDS MILLISECONDS MICROSECONDS DECADE CENTURY"

/* The forms that one engine has and another lacks, or reads differently. */
typedef enum
{
  DBA_GRAMMAR_FROM_FIRST = 1 << 0,       /* FROM t SELECT a */
  DBA_GRAMMAR_ALIASES_ANYWHERE = 1 << 1, /* any expression may have one, for the whole query */
  DBA_GRAMMAR_IN_TABLE = 1 << 2,         /* x IN orders, with or without parentheses */
  DBA_GRAMMAR_LAMBDAS = 1 << 3,          /* x -> x + 1 */
  DBA_GRAMMAR_METHODS = 1 << 4,          /* name.lower () */
  DBA_GRAMMAR_STAR_OPTIONS = 1 << 5,     /* * EXCEPT (a) REPLACE (1 AS b), and COLUMNS () */
  DBA_GRAMMAR_TOP = 1 << 6,
  DBA_GRAMMAR_ALIAS_EQUALS = 1 << 7,   /* SELECT total = a + b */
  DBA_GRAMMAR_ALWAYS_LATERAL = 1 << 8, /* with or without the word */
  DBA_GRAMMAR_DOTTED_PATHS = 1 << 9,   /* FROM `project.dataset.t`, and FROM t, t.items */
  DBA_GRAMMAR_ODBC_ESCAPES = 1 << 10,  /* {fn now()}, {d '2024-01-31'} and {oj ...} */
  DBA_GRAMMAR_COLUMN_LISTS = 1 << 11,  /* FROM t AS u (a, b) */
  DBA_GRAMMAR_DUAL = 1 << 12,
  DBA_GRAMMAR_NAMES_CALL = 1 << 13,    /* a name that is no column calls a function */
  DBA_GRAMMAR_PATHS_CALL = 1 << 14,    /* so does a qualified one */
  DBA_GRAMMAR_LOSES_CTES = 1 << 15,    /* a CTE's name may find a table instead */
  DBA_GRAMMAR_PARAMETRIC = 1 << 16,    /* quantile (0.5) (x) */
  DBA_GRAMMAR_PIVOT_QUERIES = 1 << 17, /* PIVOT t ON a IN (1, 2) USING sum (b) */
  DBA_GRAMMAR_FOR_XML = 1 << 18,       /* and FOR JSON */
} DbaGrammarFeatures;

/* Where the engines' grammars part. Words are separated by spaces. */
typedef struct
{
  const char *select_modifiers;
  const char *join_modifiers; /* what may precede JOIN */
  const char *reserved;       /* further words that may follow a table, and so are no alias */
  gboolean strings_as_names;  /* FROM 'orders'; and "text" is a string if no column has the name */
  gboolean tables_as_values;  /* x IN orders, and FROM json_each (x) is a table with arguments */
  gboolean always_recursive;  /* with or without the word */
  gboolean table_options;     /* PARTITION, index hints, DUAL, LATERAL, STRAIGHT_JOIN and FETCH */

  /* A strict grammar places every token of an expression too; see dba-strict-private.h. The rest
   * is for those alone, and any list may be NULL. */
  gboolean strict;
  DbaGrammarFeatures features;
  guint max_name_parts;       /* of a table */
  const char *clauses;        /* which of the optional ones it has; they are reserved */
  const char *operators;      /* further binary ones: words, or symbols of up to three tokens */
  const char *prefixes;       /* further unary ones */
  const char *constants;      /* further words that are values, unless a column has the name */
  const char *type_first;     /* functions whose first argument is a type */
  const char *wide_functions; /* those that may give several columns */
  const char *current_schema; /* the function that gives it */
  const char *table_id;       /* the function that gives the id of the table that it names */
  const char *table_hints;    /* those allowed in WITH (...) */
  const char *query_hints;    /* and in OPTION (...) */
} DbaGrammar;

/* Each reads from the token @from to the end, and gives a QUERY. */
DbaNode *dba_parse_query (const DbaGrammar *grammar, const DbaTokens *tokens, guint from,
                          GError **error);
DbaNode *dba_parse_write (const DbaGrammar *grammar, const DbaTokens *tokens, GError **error);

/* Gives a FILTER of whatever the tokens from @from on read and call. */
DbaNode *dba_parse_filter (const DbaGrammar *grammar, const DbaTokens *tokens, guint from,
                           GError **error);

/* Gives a MENTION of the table that the tokens from @from on name, in a strict grammar. */
DbaNode *dba_parse_mention (const DbaGrammar *grammar, const DbaTokens *tokens, guint from,
                            GError **error);

/* Reads [schema.]name into @node. Returns: the index after it, or @from if there is none. */
guint dba_parse_table_name (const DbaTokens *tokens, guint from, DbaNode *node);
