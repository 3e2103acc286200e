#pragma once

#include "sql/dba-parser-private.h"

/* The parser for strict grammars. In their dialects a word is rarely reserved, a statement may need
 * no semicolon, or a value may come from a lambda, a field or an alias, so a token that has no
 * place in an expression is a failure. It knows no precedence: an expression is the flat list of
 * what flows into it. A form that an engine lacks is let through unless it could mean something
 * else there, as the engine will refuse it. */

static inline gboolean
has (const DbaParser *self, DbaGrammarFeatures feature)
{
  return (self->grammar->features & feature) != 0;
}

/* One of @words that the grammar lists among its clauses. */
static inline gboolean
sees_own (const DbaParser *self, const char *words)
{
  return sees (self, 0, words) && sees (self, 0, self->grammar->clauses);
}

static inline gboolean
take_own (DbaParser *self, const char *words)
{
  return sees_own (self, words) && take (self, words);
}

static inline gboolean
take_pair (DbaParser *self, const char *first, const char *second)
{
  return sees (self, 1, second) && take (self, first) && take (self, second);
}

static inline void
require (DbaParser *self, gboolean condition, const char *hint)
{
  if (!condition && !self->failed)
    {
      self->failed = TRUE;
      self->hint = hint;
    }
}

/* dba-strict-words.c */
gboolean dba_strict_sees_name (const DbaParser *self, int offset);
gboolean dba_strict_touches (const DbaParser *self, int offset);
char *dba_strict_read_name (DbaParser *self);
char *dba_strict_read_alias (DbaParser *self);
char *dba_strict_join (GPtrArray *parts, guint count);
void dba_strict_read_names (DbaParser *self, GPtrArray *names);
void dba_strict_skip_inert (DbaParser *self, const char *words, const char *hint);
void dba_strict_skip_type (DbaParser *self);
void dba_strict_read_definitions (DbaParser *self, GPtrArray *names);

/* dba-strict-expression.c */
void dba_strict_read_value (DbaParser *self, DbaNode *parent);
void dba_strict_read_expression (DbaParser *self, DbaNode *parent);
void dba_strict_read_list (DbaParser *self, DbaNode *parent);
void dba_strict_read_order (DbaParser *self, DbaNode *parent);
void dba_strict_read_group (DbaParser *self, DbaNode *parent);

/* dba-strict-operand.c */
void dba_strict_read_operand (DbaParser *self, DbaNode *parent);
void dba_strict_bind (DbaNode *body, GPtrArray *names);

/* dba-strict-call.c */
DbaNode *dba_strict_add_call (DbaNode *parent, GPtrArray *parts);
void dba_strict_read_call (DbaParser *self, DbaNode *call);
void dba_strict_read_argument (DbaParser *self, DbaNode *parent);
void dba_strict_read_window (DbaParser *self, DbaNode *parent);

/* dba-strict-from.c */
void dba_strict_read_table_name (DbaParser *self, DbaNode *table);
void dba_strict_read_table_end (DbaParser *self, DbaNode *source, DbaNode *select);
void dba_strict_read_sources (DbaParser *self, DbaNode *select);
void dba_strict_unsettle (DbaNode *parent, char *alias);

/* dba-strict-pivot.c */
void dba_strict_read_pivot (DbaParser *self, DbaNode *parent, DbaNode *select);
void dba_strict_read_pivot_query (DbaParser *self, DbaNode *select);

/* dba-strict-clauses.c */
void dba_strict_read_top (DbaParser *self, DbaNode *select);
void dba_strict_read_sample (DbaParser *self);
void dba_strict_read_clauses (DbaParser *self, DbaNode *select, gboolean orders);

/* dba-strict-query.c */
void dba_strict_read_items (DbaParser *self, DbaNode *select);
void dba_strict_read_with (DbaParser *self, DbaNode *query);
void dba_strict_read_query (DbaParser *self, DbaNode *query);

/* dba-strict-subquery.c */
void dba_strict_read_subquery (DbaParser *self, DbaNode *query);
void dba_strict_check_item_names (DbaParser *self, DbaNode *query);

/* dba-strict-write.c */
void dba_strict_read_write (DbaParser *self, DbaNode *query);
