#pragma once

#include <glib.h>

typedef struct _DbaSelection DbaSelection;

/* How a query asks for its first rows only. */
typedef enum
{
  DBA_LIMIT_CLAUSE, /* LIMIT n */
  DBA_LIMIT_TOP,    /* SELECT TOP n */
  DBA_LIMIT_FETCH,  /* FETCH FIRST n ROWS ONLY */
  DBA_LIMIT_NONE,   /* it cannot: the reader stops */
} DbaLimitStyle;

/* The habits of one query language, most of them lexical. */
typedef struct
{
  const char *name;
  const char *highlighting; /* the id of its definition in data/languages; NULL for plain SQL */
  DbaLimitStyle limit_style;

  /* Only for a language that is not SQL: writes the query; see dba-selection.h. Whatever reads a
   * statement as SQL leaves such a language alone. */
  char *(*select) (const DbaSelection *selection);

  char name_quote;                /* what we put round an identifier */
  gboolean bracket_names;         /* [name] */
  gboolean backtick_names;        /* `name` */
  gboolean double_quoted_strings; /* "text" is a string, not a name */
  gboolean backslash_escapes;     /* in every string */
  gboolean dollar_quotes;         /* $tag$text$tag$, and E'text' with backslash escapes */
  gboolean nested_comments;
  gboolean hash_comments;
  gboolean executable_comments; /* a block comment that opens with ! or M! is code */
  gboolean folds_to_lower;      /* a bare name is read in lower case, and quoted ones keep theirs */
  gboolean dashes_need_space;   /* 1--1 is arithmetic */
  gboolean return_ends_comment; /* as a line feed does */
  gboolean variables;           /* @name and @@name */
  gboolean sigil_parameters;    /* @name, $name and #name, with Tcl's (suffix) */
  gboolean free_operators;      /* any run of symbols is an operator, ? included */
  gboolean digits_start_names;  /* 2fa is a name */
  gboolean delimiter_command;   /* a script may change what ends a statement */
  gboolean folds_to_upper;      /* a bare name is read in upper case */
  gboolean slash_comments;      /* two slashes begin a comment */
  gboolean dashes_are_plain;    /* and two dashes do not */
  gboolean regex_literals;      /* /pattern/ where a value may stand */
  gboolean colon_is_plain;      /* :name is no parameter */
} DbaDialect;

static inline gboolean
dba_dialect_is_sql (const DbaDialect *self)
{
  return self->select == NULL;
}

extern const DbaDialect dba_dialect_sqlite;
extern const DbaDialect dba_dialect_postgres;
extern const DbaDialect dba_dialect_mysql;
extern const DbaDialect dba_dialect_duckdb;
extern const DbaDialect dba_dialect_clickhouse;
extern const DbaDialect dba_dialect_bigquery;
extern const DbaDialect dba_dialect_tsql;
extern const DbaDialect dba_dialect_oracle;
extern const DbaDialect dba_dialect_standard;
