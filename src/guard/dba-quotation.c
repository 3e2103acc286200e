#include "guard/dba-quotation.h"

#include "base/dba-error.h"
#include "guard/dba-passage.h"
#include "guard/dba-personal.h"

#include <glib/gi18n.h>

/* As in round(x, 2) and x > 0. */
#define MAX_HARMLESS_DIGITS 1

/* Aliases and subqueries can take a column anywhere, so any literal may be one of its values. */
static gboolean
holds_values (const DbaTokens *tokens)
{
  DbaToken previous = { DBA_TOKEN_SPACE, "" };
  DbaToken token;
  DbaLexer lexer;

  dba_lexer_init (&lexer, tokens->dialect, tokens->sql, -1);
  while (dba_lexer_next (&lexer, &token))
    {
      if (token.kind == DBA_TOKEN_COMMENT || (token.kind == DBA_TOKEN_STRING && token.length > 2)
          || (token.kind == DBA_TOKEN_NUMBER && token.length > MAX_HARMLESS_DIGITS
              && !dba_token_is_any (&previous, "LIMIT OFFSET")))
        return TRUE;
      if (token.kind != DBA_TOKEN_SPACE)
        previous = token;
    }

  return FALSE;
}

static gboolean
check_values (DbaPassage *passage, GError **error)
{
  g_autofree char *masked = NULL;

  if (!holds_values (passage->tokens))
    return TRUE;
  if (passage->policy->exposure == DBA_EXPOSURE_SCHEMA_ONLY)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED,
                           _ ("It holds values, and the model may see only the schema"));
      return FALSE;
    }

  masked = dba_passage_list_masked (passage, passage->analysis->reads);
  if (masked != NULL)
    g_set_error (error, DBA_ERROR, DBA_ERROR_REFUSED, _ ("It may hold values of the masked %s"),
                 masked);

  /* A sample that was cut short has cleared nothing. */
  return masked == NULL && !g_cancellable_set_error_if_cancelled (passage->cancellable, error);
}

gboolean
dba_guard_check_quotation (DbaGuard *self, const char *sql, const char *caption,
                           GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaPassage) passage = dba_passage_new (self, DBA_INTENT_READ, sql, cancellable);

  if (!dba_passage_check (passage, DBA_SESSION_READ, error))
    return FALSE;

  dba_passage_release (passage);
  if (passage->policy->exposure == DBA_EXPOSURE_ALL_ROWS)
    return TRUE;
  if (!dba_personal_is_in_text (sql) && !dba_personal_is_in_text (caption))
    return check_values (passage, error);

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_REFUSED, _ ("It holds personal data"));
  return FALSE;
}
