#pragma once

#include "sql/dba-parser.h"

/* Once it has failed the parser sees no more tokens, so every loop ends without further checks. */
typedef struct
{
  const DbaGrammar *grammar;
  const DbaTokens *tokens;
  guint at;
  gboolean failed;

  /* For strict grammars. */
  const char *hint; /* why it failed, where that is known */
  guint depth;
  gboolean wide; /* the item being read may give several columns */
} DbaParser;

static inline const DbaToken *
peek (const DbaParser *self, int offset)
{
  return dba_tokens_get (self->tokens, self->failed ? G_MAXUINT : self->at + offset);
}

static inline gboolean
sees (const DbaParser *self, int offset, const char *words)
{
  return !self->failed && words != NULL && dba_tokens_are (self->tokens, self->at + offset, words);
}

static inline gboolean
at_end (const DbaParser *self)
{
  return peek (self, 0)->length == 0;
}

static inline gboolean
take (DbaParser *self, const char *words)
{
  gboolean found = sees (self, 0, words);

  self->at += found;
  return found;
}

static inline void
expect (DbaParser *self, const char *words)
{
  self->failed = !take (self, words);
}

/* dba-parser.c */
DbaNode *dba_parser_finish (DbaParser *self, DbaNode *root, GError **error);
char *dba_parser_read_name (DbaParser *self);
void dba_parser_read_names (DbaParser *self, GPtrArray *names);
void dba_parser_read_with (DbaParser *self, DbaNode *query);
void dba_parser_read_values (DbaParser *self, DbaNode *query);
void dba_parser_read_query (DbaParser *self, DbaNode *query);
void dba_parser_read_table (DbaParser *self, DbaNode *parent);
void dba_parser_read_sources (DbaParser *self, DbaNode *select);
void dba_parser_read_clauses (DbaParser *self, DbaNode *select);
gboolean dba_parser_opens_query (const DbaParser *self, guint index);
gboolean dba_parser_sees_clause (const DbaParser *self);
gboolean dba_parser_sees_join (const DbaParser *self);

/* dba-parser-expression.c */
void dba_parser_read_expression (DbaParser *self, DbaNode *parent);
void dba_parser_read_arguments (DbaParser *self, DbaNode *parent);
void dba_parser_read_item (DbaParser *self, DbaNode *select);
void dba_parser_read_rest (DbaParser *self, DbaNode *parent);

/* dba-parser-pins.c */
void dba_parser_find_pins (const DbaParser *self, guint from, guint to, DbaNode *select);
