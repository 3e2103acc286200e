#include "sql/dba-redact.h"

#include "sql/dba-lexer.h"

/* As in {pwd: "…"} and {"password": "…"}. */
static gboolean
is_password_key (const DbaDialect *dialect, const DbaToken *token)
{
  g_autofree char *name = dba_dialect_is_sql (dialect) ? NULL : dba_token_dup_name (token, dialect);

  return g_strcmp0 (name, "pwd") == 0 || g_strcmp0 (name, "password") == 0;
}

/* As a connection string has it, or a URL. */
static gboolean
holds_password (const DbaToken *string)
{
  g_autofree char *text = NULL;

  if (memchr (string->start, '=', string->length) == NULL
      && memchr (string->start, '@', string->length) == NULL)
    return FALSE;

  text = g_strndup (string->start, string->length);
  return g_regex_match_simple ("(password|pwd) *=|://[^/@:]*+:[^/@]++@", text,
                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
}

char *
dba_sql_redact_passwords (const DbaDialect *dialect, const char *sql, gsize length)
{
  GString *copy = g_string_sized_new (length);
  gboolean is_account = FALSE; /* every later string may be one: SET PASSWORD FOR 'a' = 'b' */
  gboolean is_next = FALSE;
  DbaToken previous = { 0 };
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, dialect, sql, length);
  while (dba_lexer_next (&lexer, &token))
    {
      /* Oracle's password is a name. */
      if ((token.kind == DBA_TOKEN_STRING && (is_next || is_account || holds_password (&token)))
          || (dialect->folds_to_upper && is_account && dba_token_is_name (&token)
              && dba_token_is_any (&previous, "BY REPLACE")))
        g_string_append (copy, "'***'");
      else
        g_string_append_len (copy, token.start, token.length);
      if (token.kind == DBA_TOKEN_SPACE || token.kind == DBA_TOKEN_COMMENT)
        continue;

      is_account |=
          (dba_token_is (&previous, "IDENTIFIED") && dba_token_is_any (&token, "BY WITH VIA"))
          || (dba_token_is (&previous, "PASSWORD") && dba_token_is (&token, "FOR"));
      is_next = dba_token_is_any (&token, "PASSWORD MASTER_PASSWORD SOURCE_PASSWORD SECRET")
                || is_password_key (dialect, &token)
                || (is_next && dba_token_is_any (&token, "= ( :"));
      previous = token;
    }

  return g_string_free (copy, FALSE);
}
