/* Addresses as Oracle's own clients write them. */

#include "engines/dba-url-forms.h"
#include "engines/oracle/dba-oracle.h"

static void
append_match (GString *options, const char *name, const char *pattern, const char *text)
{
  g_autoptr (GMatchInfo) info = dba_url_match (pattern, text);
  g_autofree char *value = info != NULL ? dba_url_dup_group (info, 1) : NULL;

  dba_url_append_option (options, name, value ?: "");
}

/* thin:user/password@ and then host:1521:SID, //host:1521/service or (DESCRIPTION=…) */
static char *
rewrite_thin (const char *text)
{
  g_autoptr (GMatchInfo) info = dba_url_match ("^(?:thin|oci):(.*)@([^@?]*)(?:\\?(.*))?\\z", text);
  g_autoptr (GString) options = g_string_new (NULL);
  g_autofree char *login = NULL;
  g_autofree char *place = NULL;
  g_autofree char *query = NULL;
  g_autoptr (GMatchInfo) plain = NULL;
  g_autofree char *server = NULL;

  if (info == NULL)
    return NULL;

  login = dba_url_dup_group (info, 1);
  place = dba_url_dup_group (info, 2);
  query = dba_url_dup_group (info, 3);
  append_match (options, "user", "^([^/]+)", login);
  append_match (options, "password", "/\"?(.*?)\"?\\z", login);
  if (g_regex_match_simple ("^tcps:|PROTOCOL *= *tcps", place, G_REGEX_CASELESS | G_REGEX_RAW, 0))
    dba_url_append_option (options, "ssl", "true");

  if (place[0] == '(')
    {
      append_match (options, "host", "\\( *HOST *= *([^) ]+)", place);
      append_match (options, "port", "\\( *PORT *= *([^) ]+)", place);
      append_match (options, "database", "\\( *SERVICE_NAME *= *([^) ]+)", place);
      append_match (options, "sid", "\\( *SID *= *([^) ]+)", place);
    }
  else
    {
      plain = dba_url_match ("^(?:(?:tcps?:)?//)?(.*?)(?:(?<=[0-9]):[a-z][\\w$#]*)?\\z", place);
      server = dba_url_dup_group (plain, 1);
      append_match (options, "sid", "[0-9]:([a-z][\\w$#]*)\\z", place);
    }

  return g_strconcat (server ?: "", options->str, options->len > 0 ? "&" : "?", query, NULL);
}

/* Also user/password@host:1521/service, as SQL*Plus takes it. */
char *
dba_oracle_rewrite_url (const char *text)
{
  g_autoptr (GMatchInfo) login =
      dba_url_match ("^([^:/@?]+)/(?![^@]*\\?[\\w.%~-]+=)([^@]*@)(?://)?(.*)", text);

  return rewrite_thin (text)
             ?: (login != NULL ? g_match_info_expand_references (login, "\\1:\\2\\3", NULL) : NULL);
}
