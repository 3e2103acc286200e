#include "engines/dba-url-forms.h"

GMatchInfo *
dba_url_match (const char *pattern, const char *text)
{
  g_autoptr (GRegex) regex =
      g_regex_new (pattern, G_REGEX_CASELESS | G_REGEX_DOTALL | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) info = NULL;

  return g_regex_match (regex, text, 0, &info) ? g_steal_pointer (&info) : NULL;
}

char *
dba_url_dup_group (GMatchInfo *info, int group)
{
  return g_match_info_fetch (info, group) ?: g_strdup ("");
}

void
dba_url_append_group (GString *out, GMatchInfo *info, int group)
{
  g_autofree char *text = dba_url_dup_group (info, group);

  g_string_append (out, text);
}

void
dba_url_append_option (GString *options, const char *name, const char *value)
{
  if (*value == '\0')
    return;

  g_string_append_c (options, options->len == 0 ? '?' : '&');
  g_string_append_uri_escaped (options, name, NULL, FALSE);
  g_string_append_c (options, '=');
  g_string_append_uri_escaped (options, value, NULL, FALSE);
}
