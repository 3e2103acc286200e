#pragma once

#include <glib.h>

#define DBA_REQUEST_METHODS "GET HEAD POST PUT DELETE PATCH"

typedef struct _DbaSelection DbaSelection;

/* How a query asks for its first rows only. */
typedef enum
{
  DBA_LIMIT_CLAUSE, /* LIMIT n */
  DBA_LIMIT_TOP,    /* SELECT TOP n */
  DBA_LIMIT_FETCH,  /* FETCH FIRST n ROWS ONLY */
  DBA_LIMIT_NONE,   /* it cannot: the reader stops */
} DbaLimitStyle;

/* How a query asks for the year, month or day of a date. */
typedef enum
{
  DBA_DATE_PART_FUNCTION, /* YEAR(date) */
  DBA_DATE_PART_EXTRACT,  /* EXTRACT(YEAR FROM date) */
  DBA_DATE_PART_STRFTIME, /* strftime('%Y', date), which gives text */
} DbaDatePartStyle;

/* The habits of one query language, most of them lexical. */
typedef struct
{
  const char *name;
  const char *highlighting; /* the id of its definition in data/languages; NULL for plain SQL */
  const char *vocabulary;   /* its file in data/vocabulary, for completion; or NULL */
  DbaLimitStyle limit_style;
  DbaDatePartStyle date_part_style;

  /* Only for a language that is not SQL: writes the query; see dba-selection.h. Whatever reads a
   * statement as SQL leaves such a language alone. */
  char *(*select) (const DbaSelection *selection);

  /* Optional there: the query that counts each value of the one column, or NULL if none can. */
  char *(*count_values) (const DbaSelection *selection);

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
  gboolean colon_ends_keys;     /* so :name is a parameter only where a value is due */
  gboolean keeps_case;          /* names of tables that differ in case are different */
  gboolean doubled_brackets;    /* ]] within [name] */
  gboolean escapes_in_names;    /* backslashes work in quoted names too */
  gboolean hash_names;          /* # and, with variables, @ may be part of a bare name */
  gboolean hash_needs_space;    /* # begins a comment only before a space or ! */
  gboolean national_strings;    /* N'text' */
  gboolean q_strings;           /* q'[text]' */
  gboolean triple_quotes;       /* also r'raw' and b'bytes'; and no quote is ever doubled */
  gboolean heredocs;            /* $tag$text$tag$ alone */
  gboolean brace_parameters;    /* {name:Type} */
  gboolean at_parameters;       /* @name */
  gboolean digit_separators;    /* 1_000 */
  gboolean struct_literals;     /* {"key":value}, whose colon begins no parameter */
  gboolean joins_before_set;    /* a write's own FROM clause may name its target again */
  gboolean needs_no_semicolon;  /* one statement may simply follow another */
  gboolean script_blocks;       /* BEGIN may open a block anywhere in a script */
  gboolean request_lines;       /* the path after an HTTP method is one word */
  gboolean slash_ends_blocks;   /* a PL/SQL unit runs up to a line with only a slash */
  gboolean narrow_strings;      /* one without its N is squeezed into the database's code page */
  gboolean loose_types;         /* there is no type for dates, and one size of integer */
  gboolean coerces_text;        /* to compare a text with a number, it turns the text into one */

  /* All optional. Words are separated by spaces. */
  const char *batch_separator; /* alone on a line, it ends a statement */
  const char *shell_object;    /* at the start of a line, a call of it begins a statement */
  const char *reserved;        /* what it reserves besides dba_sql_is_keyword() */
  const char *binary_open;     /* what stands round the hexadecimal digits of a binary literal */
  const char *binary_close;
  const char *nul_in_text; /* what stands for a NUL within a string literal */
  const char *infinity;    /* a literal for one, if its printed form is not read back */

  /* Only for a language that is not SQL: the words and keys that destroy or overwrite, and those
   * that add something; see dba-risk.h. */
  const char *destructive_words;
  const char *adding_words;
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

/* For text that no engine is known for. The first reads a name in any engine's quotes, and writes
 * plain SQL. The second knows the most kinds of string, so it finds where a statement ends. */
#define DBA_DIALECT_ANY_NAMES (&dba_dialect_sqlite)
#define DBA_DIALECT_ANY_STRINGS (&dba_dialect_postgres)
