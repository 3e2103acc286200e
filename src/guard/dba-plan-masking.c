/* A planner may read values and print them in its conditions: MySQL fills in the columns of a table
 * that gives one row, and PostgreSQL the result of an immutable function. */

#include "guard/dba-plan-masking.h"

#include "guard/dba-personal.h"

typedef struct
{
  const DbaDialect *dialect;
  const char *sql;
  GHashTable *written; /* the statement's own literals */
  gboolean strict;
} Mask;

static gboolean
is_literal (const DbaToken *token)
{
  return token->kind == DBA_TOKEN_STRING || token->kind == DBA_TOKEN_NUMBER
         || token->kind == DBA_TOKEN_COMMENT || token->kind == DBA_TOKEN_EXECUTABLE_COMMENT
         || token->unterminated || g_ascii_isdigit (*token->start)
         || dba_token_is_any (token, "TRUE FALSE");
}

/* Engines put quotes round some numbers, and change the case of words. */
static char *
dup_key (const DbaToken *token)
{
  gboolean quoted = token->length >= 2 && *token->start == '\'';

  return quoted ? g_strndup (token->start + 1, token->length - 2)
                : g_ascii_strdown (token->start, token->length);
}

static gboolean
holds_personal_value (const Mask *self, const char *text)
{
  DbaCell cell = { text, strlen (text), DBA_KIND_TEXT };

  for (int start = 0, end = 0; dba_personal_find (&cell, &start, &end);)
    {
      g_autofree char *value = g_strndup (text + start, end - start);

      if (strstr (self->sql, value) == NULL)
        return TRUE;
    }

  return FALSE;
}

/* MariaDB's escapes do not all survive its JSON, so where a string ends is not to be trusted: the
 * text stops at the first that is hidden. */
static void
mask_text (const Mask *self, char **text)
{
  GString *out = NULL;
  DbaLexer lexer;
  DbaToken token;

  if (*text == NULL || !(self->strict || holds_personal_value (self, *text)))
    return;

  out = g_string_new (NULL);
  dba_lexer_init (&lexer, self->dialect, *text, -1);
  while (dba_lexer_next (&lexer, &token))
    {
      g_autofree char *key = dup_key (&token);

      if (!is_literal (&token) || g_hash_table_contains (self->written, key))
        g_string_append_len (out, token.start, token.length);
      else if (token.kind == DBA_TOKEN_NUMBER || token.start[token.length] == '\0')
        g_string_append (out, "[masked]");
      else
        {
          g_string_append (out, "[masked] …");
          break;
        }
    }

  g_free (*text);
  *text = g_string_free (out, FALSE);
}

static void
mask_texts (const Mask *self, GStrv texts)
{
  for (; texts != NULL && *texts != NULL; texts++)
    mask_text (self, texts);
}

DbaPlan *
dba_plan_mask (const DbaPlan *plan, const DbaTokens *statement, gboolean strict, GError **error)
{
  g_autoptr (JsonObject) stored = dba_plan_to_json (plan);
  g_autoptr (GHashTable) written = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  DbaPlan *copy = dba_plan_from_json (stored, error);
  Mask self = { statement->dialect, statement->sql, written, strict };

  if (copy == NULL)
    return NULL;

  for (guint i = 0; i < statement->length; i++)
    if (is_literal (dba_tokens_get (statement, i)))
      g_hash_table_add (written, dup_key (dba_tokens_get (statement, i)));

  g_clear_pointer (&copy->raw, g_free);
  g_array_set_size (copy->details, 0);
  for (guint i = 0; i < copy->nodes->len; i++)
    {
      DbaPlanNode *node = copy->nodes->pdata[i];

      g_array_set_size (node->details, 0);
      mask_text (&self, &node->filter);
      mask_text (&self, &node->index_condition);
      mask_text (&self, &node->join_condition);
      mask_texts (&self, node->sort_keys);
      mask_texts (&self, node->group_keys);
    }

  return copy;
}
