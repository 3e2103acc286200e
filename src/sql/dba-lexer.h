#pragma once

#include "sql/dba-dialect.h"

typedef enum
{
  DBA_TOKEN_SPACE,
  DBA_TOKEN_COMMENT,
  DBA_TOKEN_EXECUTABLE_COMMENT,
  DBA_TOKEN_WORD, /* a keyword or a bare name */
  DBA_TOKEN_QUOTED_NAME,
  DBA_TOKEN_STRING, /* also a /pattern/ */
  DBA_TOKEN_NUMBER,
  DBA_TOKEN_PARAMETER, /* ?, ?1, $1 or :name */
  DBA_TOKEN_VARIABLE,  /* @name or @@name */
  DBA_TOKEN_OPERATOR,
  DBA_TOKEN_PUNCTUATION, /* one of ( ) [ ] , . ; */
} DbaTokenKind;

/* Points into the text that was read. */
typedef struct
{
  DbaTokenKind kind;
  const char *start;
  gsize length;
  gboolean unterminated;
} DbaToken;

typedef struct
{
  const DbaDialect *dialect;
  const char *at;
  const char *end;
  const char *start;
  gboolean after_value; /* so a slash here divides; kept only with regex_literals */
} DbaLexer;

/* Any bytes can be read: the tokens are never empty, and together they are the text. */
void dba_lexer_init (DbaLexer *self, const DbaDialect *dialect, const char *text, gssize length);
gboolean dba_lexer_next (DbaLexer *self, DbaToken *token);

/* Returns: (element-type DbaToken): the tokens other than space and plain comments. */
GArray *dba_lexer_tokenize (const DbaDialect *dialect, const char *text, gssize length);

/* Whether this is the bare word, in any case, or the operator or punctuation. */
gboolean dba_token_is (const DbaToken *token, const char *text);

/* Whether it is one of @words, which are separated by single spaces. */
gboolean dba_token_is_any (const DbaToken *token, const char *words);

/* The same for any text, such as an error's code. Either may be NULL. */
static inline gboolean
dba_word_is_any (const char *word, const char *words)
{
  return word != NULL && words != NULL
         && dba_token_is_any (&(DbaToken){ DBA_TOKEN_WORD, word, strlen (word) }, words);
}

/* A word or a quoted name. */
gboolean dba_token_is_name (const DbaToken *token);

/* The name that a word or quoted name stands for. */
char *dba_token_dup_name (const DbaToken *token, const DbaDialect *dialect);
