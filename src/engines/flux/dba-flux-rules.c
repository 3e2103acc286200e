/* Whatever a script can call comes from the prelude or an import, and must first be named. So it is
 * enough to judge each name, however the value is then passed around. */

#include "engines/flux/dba-flux-rules.h"

#include "base/dba-error.h"
#include "base/dba-excerpt.h"
#include "db/dba-analyzer.h"
#include "engines/flux/dba-flux-tokens.h"

#include <glib/gi18n.h>

#define SCHEMA "influxdata/influxdb/schema"

static const char *const packages[] = { "array",  "date", "dict",    "interpolate", "join",  "math",
                                        "regexp", SCHEMA, "strings", "timezone",    "types", NULL };

typedef struct
{
  DbaAnalysis *analysis;
  const DbaTokens *tokens;
  GHashTable *defined;
  GHashTable *imported;
  GError **error;
} Checker;

static gboolean
refuse_text (Checker *self, guint at, const char *hint)
{
  const DbaToken *token = dba_tokens_get (self->tokens, at);
  g_autofree char *text = g_utf8_make_valid (token->start, MIN (token->length, 40));

  return dba_analysis_refuse (self->error, hint, _ ("The guard cannot follow the script at “%s”"),
                              text);
}

static gboolean
holds (const DbaToken *token, const char *text)
{
  return g_strstr_len (token->start, token->length, text) != NULL;
}

/* The server decides by context whether a slash divides, so one passes only where that is plain. */
static gboolean
is_certain_slash (Checker *self, guint at)
{
  const DbaToken *token = dba_tokens_get (self->tokens, at);
  const DbaToken *before = dba_tokens_get (self->tokens, at - 1);

  if (token->kind == DBA_TOKEN_STRING)
    return dba_token_is_any (before, "~ : ( [ , =") && !holds (token, "\\\\/")
           && !holds (token, "\n");

  return !dba_token_is (before, "}") && !dba_flux_match (self->tokens, at - 2, "import TEXT")
         && !g_str_equal (dba_flux_classify (self->tokens, at - 1), "keywords");
}

static gboolean
check_token (Checker *self, guint at)
{
  const DbaToken *token = dba_tokens_get (self->tokens, at);

  if (*token->start == '/')
    return is_certain_slash (self, at)
           || refuse_text (self, at,
                           _ ("Put a pattern after =~, and write a backslash in it as \\x5c."));
  if (token->kind == DBA_TOKEN_STRING && *token->start != '"')
    return refuse_text (self, at, _ ("Text takes double quotes."));
  if (token->kind == DBA_TOKEN_STRING && (holds (token, "${") || holds (token, "$\\")))
    return refuse_text (self, at, _ ("Join texts with +."));
  if (*token->start == '@' || (*token->start == ':' && token->length > 1))
    return refuse_text (self, at, _ ("Write name: value, with a space after the colon."));

  return TRUE;
}

/* The lexer passes over a block comment, which Flux does not have. */
static gboolean
check_comments (Checker *self)
{
  DbaLexer lexer;
  DbaToken token;

  dba_lexer_init (&lexer, self->tokens->dialect, self->tokens->sql, -1);
  while (dba_lexer_next (&lexer, &token))
    if (token.kind == DBA_TOKEN_COMMENT && token.start[1] == '*')
      return dba_analysis_refuse (self->error, _ ("A comment begins with //."),
                                  _ ("The guard cannot follow the script at “%s”"), "/*");

  return TRUE;
}

static gboolean
check_import (Checker *self, guint at)
{
  g_autofree char *path = dba_flux_dup_name (self->tokens, at + 1);
  g_autofree char *shown = dba_excerpt (path ?: "", DBA_EXCERPT_NAME);

  if (path == NULL || !dba_flux_match (self->tokens, at + 1, "TEXT"))
    return refuse_text (self, at + 1, _ ("Import a package under its own name."));
  if (!g_strv_contains (packages, path))
    return dba_analysis_refuse (self->error,
                                _ ("Use array, date, dict, interpolate, join, math, regexp, "
                                   "strings, timezone or types."),
                                _ ("The package “%s” is not known to be free of side effects"),
                                shown);

  g_hash_table_add (self->imported, g_path_get_basename (path));
  return TRUE;
}

static gboolean
is_assigned (const DbaTokens *tokens, guint at)
{
  return dba_flux_match (tokens, at + 1, "=") && !dba_flux_match (tokens, at + 2, "~")
         && !dba_flux_match (tokens, at + 2, ">");
}

static void
learn_definitions (Checker *self, guint at)
{
  const DbaTokens *tokens = self->tokens;
  guint end = dba_tokens_skip (tokens, at);

  if (dba_flux_is_reference (tokens, at) && is_assigned (tokens, at))
    g_hash_table_add (self->defined, dba_flux_dup_name (tokens, at));
  if (!dba_flux_match (tokens, at, "(") || !dba_flux_match (tokens, end, "= >"))
    return;

  for (guint i = at + 1; i < end - 1; i = dba_flux_find (tokens, i, end, ",") + 1)
    if (dba_flux_match (tokens, i, "NAME"))
      g_hash_table_add (self->defined, dba_flux_dup_name (tokens, i));
}

/* Given a host, from() and buckets() call another server. */
static gboolean
check_source (Checker *self, guint at)
{
  const DbaTokens *tokens = self->tokens;
  guint close = dba_tokens_skip (tokens, at + 1) - 1;
  gboolean is_own = self->analysis->intent == DBA_INTENT_OWN_READ;

  if (dba_flux_match (tokens, at, "from ( bucket : TEXT )")
      || (is_own && dba_flux_match (tokens, at, "buckets ( )"))
      || (is_own && dba_flux_match (tokens, at, "from ( bucket :")
          && dba_flux_find (tokens, at + 4, close, ":") == close
          && dba_flux_find (tokens, at + 4, close, ",") >= close - 1))
    return TRUE;

  return refuse_text (self, at, _ ("Read with from(bucket: \"name\"), with no other argument."));
}

static gboolean
fail_undefined (Checker *self, guint at, const char *name)
{
  const char *start = dba_tokens_get (self->tokens, at)->start;
  g_autofree char *shown = dba_excerpt (name, DBA_EXCERPT_NAME);

  g_set_error (self->error, DBA_ERROR, DBA_ERROR_QUERY, _ ("“%s” is not defined"), shown);
  dba_error_set_details (self->error, NULL,
                         g_utf8_pointer_to_offset (self->tokens->sql, start) + 1);
  if (g_strv_contains (packages, name) || g_str_equal (name, "schema"))
    dba_error_set_hint (self->error, _ ("Begin the script with import \"%s\"."),
                        g_str_equal (name, "schema") ? SCHEMA : name);
  else
    dba_error_set_hint (self->error, _ ("This is Flux, with no variables of a dashboard: "
                                        "from(bucket: \"name\") |> range(start: -24h) |> …"));
  return FALSE;
}

static gboolean
check_reference (Checker *self, guint at)
{
  const DbaTokens *tokens = self->tokens;
  gboolean is_own = self->analysis->intent == DBA_INTENT_OWN_READ;
  const char *class = dba_flux_classify (tokens, at);
  g_autofree char *name = dba_flux_dup_name (tokens, at);

  if (!g_str_is_ascii (name))
    return refuse_text (self, at, _ ("Use ASCII in the names of variables."));
  if (g_str_equal (name, "option"))
    return dba_flux_match (tokens, at + 1, "now =") || dba_flux_match (tokens, at + 1, "location =")
           || refuse_text (self, at, _ ("Only the options now and location may be set."));
  if (g_str_equal (class, "sources"))
    return check_source (self, at);
  if (g_str_equal (class, "barred"))
    return dba_analysis_refuse_statement (self->analysis, name, self->error);
  if (!is_own
      && (g_str_equal (class, "untraced")
          || (g_str_equal (name, "schema")
              && !dba_flux_match (tokens, at + 1, ". fieldsAsCols ("))))
    return dba_analysis_refuse (self->error,
                                _ ("The schema tools list measurements, tags and fields. Keep "
                                   "values in tables, with map() or join()."),
                                _ ("%s is not allowed for the agent"), name);

  if (*class != '\0' || g_hash_table_contains (self->defined, name)
      || g_hash_table_contains (self->imported, name))
    return TRUE;

  return dba_flux_match (tokens, at + 1, "(") ? dba_analysis_refuse_function (name, self->error)
                                              : fail_undefined (self, at, name);
}

GHashTable *
dba_flux_check (DbaAnalysis *analysis, const DbaTokens *tokens, GError **error)
{
  g_autoptr (GHashTable) defined = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr (GHashTable) imported = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  Checker self = { analysis, tokens, defined, imported, error };

  if (dba_tokens_are (tokens, 0, "INSERT"))
    {
      dba_analysis_refuse_statement (analysis, "INSERT", error);
      return NULL;
    }

  for (guint i = 0; i < tokens->length; i++)
    {
      if (!check_token (&self, i)
          || (dba_flux_match (tokens, i, "import") && !check_import (&self, i)))
        return NULL;
      learn_definitions (&self, i);
    }

  for (guint i = 0; i < tokens->length; i++)
    if (dba_flux_is_reference (tokens, i) && !check_reference (&self, i))
      return NULL;

  return check_comments (&self) ? g_steal_pointer (&defined) : NULL;
}
