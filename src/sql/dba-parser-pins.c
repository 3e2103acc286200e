#include "sql/dba-parser-private.h"

#include <string.h>

/* Finds the terms of a condition that every row it keeps must meet. A term that is missed only
 * costs a refusal, so anything doubtful is passed over. */

static gboolean
is_plain_name (const DbaParser *self, guint index)
{
  const DbaToken *token = dba_tokens_get (self->tokens, index);

  return dba_token_is_name (token) && !(self->grammar->strings_as_names && *token->start == '"');
}

/* Appends what [@from, @to) is, if that is a column, a string or the current schema. */
static gboolean
add_operand (const DbaParser *self, guint from, guint to, DbaNode *pin)
{
  const DbaTokens *tokens = self->tokens;
  const DbaToken *first = dba_tokens_get (tokens, from);
  const DbaToken *last = dba_tokens_get (tokens, to - 1);
  DbaNode *node = NULL;

  if (to == from + 3
      && dba_token_is_any (first, self->grammar->strict ? self->grammar->current_schema ?: ""
                                                        : "DATABASE SCHEMA")
      && dba_token_is (last, ")"))
    {
      dba_node_add (pin, DBA_NODE_CURRENT_SCHEMA);
      return TRUE;
    }

  /* Its argument is checked where the condition is traced. */
  if (to == from + 4 && dba_token_is_any (first, self->grammar->table_id ?: "")
      && dba_token_is (last, ")") && dba_tokens_get (tokens, from + 2)->kind == DBA_TOKEN_STRING)
    {
      node = dba_node_add (pin, DBA_NODE_EXPRESSION);
      node->flags = DBA_NODE_NAMES_TABLE;
      return TRUE;
    }

  if (to == from + 1 && first->kind == DBA_TOKEN_STRING
      && (!g_ascii_isalpha (*first->start)
          || (tokens->dialect->national_strings && *first->start == 'N' && first->start[1] == '\''))
      && memchr (first->start, '\\', first->length) == NULL)
    node = dba_node_add (pin, DBA_NODE_TEXT);
  else if (to == from + 1 && is_plain_name (self, from))
    node = dba_node_add (pin, DBA_NODE_COLUMN);
  else if (to == from + 3 && dba_token_is_name (first) && dba_tokens_are (tokens, from + 1, ".")
           && dba_token_is_name (last))
    {
      node = dba_node_add (pin, DBA_NODE_COLUMN);
      node->table = dba_token_dup_name (first, tokens->dialect);
    }
  else
    return FALSE;

  node->name = dba_token_dup_name (last, tokens->dialect);
  return TRUE;
}

static gboolean
add_list (const DbaParser *self, guint open, guint to, DbaNode *pin)
{
  if (!dba_tokens_are (self->tokens, open, "(") || dba_tokens_skip (self->tokens, open) != to)
    return FALSE;

  for (guint at = open + 1, end = 0; at < to; at = end + 1)
    {
      end = dba_tokens_find (self->tokens, at, to - 1, ",");
      if (!add_operand (self, at, end, pin))
        return FALSE;
    }

  return TRUE;
}

static void
keep_pin (DbaNode *select, DbaNode *pin, gboolean complete)
{
  if (complete && dba_node_get_child (pin, 0)->kind == DBA_NODE_COLUMN)
    g_ptr_array_add (select->children, pin);
  else
    dba_node_free (pin);
}

static void
add_equality (const DbaParser *self, guint from, guint to, guint other_from, guint other_to,
              DbaNode *select)
{
  DbaNode *pin = dba_node_new (DBA_NODE_PIN);

  keep_pin (select, pin,
            add_operand (self, from, to, pin) && add_operand (self, other_from, other_to, pin));
}

static void
read_term (const DbaParser *self, guint from, guint to, DbaNode *select)
{
  const DbaTokens *tokens = self->tokens;
  guint sign = dba_tokens_find (tokens, from, to, "= == IN");

  if (dba_tokens_are (tokens, from, "(") && dba_tokens_skip (tokens, from) == to)
    {
      if (!dba_parser_opens_query (self, from))
        dba_parser_find_pins (self, from + 1, to - 1, select);
    }
  else if (sign < to && dba_tokens_are (tokens, sign, "IN"))
    {
      DbaNode *pin = dba_node_new (DBA_NODE_PIN);

      keep_pin (select, pin,
                add_operand (self, from, sign, pin) && add_list (self, sign + 1, to, pin));
    }
  else if (sign < to)
    {
      add_equality (self, from, sign, sign + 1, to, select);
      add_equality (self, sign + 1, to, from, sign, select);
    }
}

void
dba_parser_find_pins (const DbaParser *self, guint from, guint to, DbaNode *select)
{
  if (self->failed || dba_tokens_find (self->tokens, from, to, "OR XOR || CASE BETWEEN ,") < to
      || (self->grammar->strict && dba_tokens_find (self->tokens, from, to, "-> AS") < to))
    return;

  for (guint end = 0; from < to; from = end + 1)
    {
      end = dba_tokens_find (self->tokens, from, to, "AND");
      read_term (self, from, end, select);
    }
}
