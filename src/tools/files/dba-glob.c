#include "tools/files/dba-glob.h"

#include "base/dba-error.h"

#define ANY_FOLDERS "(?:.*/)?"

/* Returns: the last character that it took. */
static const char *
translate (GString *regex, const char *at, guint *depth)
{
  const char *close = *at == '[' && at[1] != '\0' ? strchr (at + 2, ']') : NULL;

  if (g_str_has_prefix (at, "**"))
    {
      g_string_append (regex, at[2] == '/' ? ANY_FOLDERS : ".*");
      return at + 1 + (at[2] == '/');
    }
  if (close != NULL)
    {
      g_string_append (regex, at[1] == '!' ? "[^" : "[");
      at += 1 + (at[1] == '!');
      g_string_append_len (regex, at, close + 1 - at);
      return close;
    }

  if (*at == '*' || *at == '?')
    g_string_append (regex, *at == '*' ? "[^/]*" : "[^/]");
  else if (*at == '{' || (*depth > 0 && (*at == ',' || *at == '}')))
    {
      g_string_append (regex, *at == '{' ? "(?:" : *at == ',' ? "|" : ")");
      *depth += (*at == '{') - (*at == '}');
    }
  else
    g_string_append_printf (regex, "%s%c", g_ascii_ispunct (*at) ? "\\" : "", *at);

  return at;
}

GRegex *
dba_glob_compile (const char *glob, GError **error)
{
  g_autoptr (GString) regex = g_string_new (strchr (glob, '/') != NULL ? "^" : "^" ANY_FOLDERS);
  GRegex *compiled = NULL;
  guint depth = 0;

  if (*glob == '/' || g_str_has_prefix (glob, "../") || g_str_has_prefix (glob, "~/"))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                           "A pattern starts within the folder that the argument \"path\" names.");
      return NULL;
    }

  for (const char *at = glob + (g_str_has_prefix (glob, "./") ? 2 : 0); *at != '\0'; at++)
    at = translate (regex, at, &depth);

  compiled = g_regex_new (g_string_append (regex, "\\z")->str, G_REGEX_DOTALL, 0, NULL);
  if (compiled == NULL)
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, "\"%s\" is not a valid pattern of names.",
                 glob);

  return compiled;
}
