/* The ways of writing an address that belong to one vendor's clients. */

#include "engines/dba-url-forms.h"

#define HOST "(?:\\[[^]@]*\\]|[^]\\[@/?#:,]+)(?::[0-9]+)?"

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

static void
append_group (GString *out, GMatchInfo *info, int group)
{
  g_autofree char *text = dba_url_dup_group (info, group);

  g_string_append (out, text);
}

static void
append_option (GString *options, const char *name, const char *value)
{
  if (*value == '\0')
    return;

  g_string_append_c (options, options->len == 0 ? '?' : '&');
  g_string_append_uri_escaped (options, name, NULL, FALSE);
  g_string_append_c (options, '=');
  g_string_append_uri_escaped (options, value, NULL, FALSE);
}

static void
append_match (GString *options, const char *name, const char *pattern, const char *text)
{
  g_autoptr (GMatchInfo) info = dba_url_match (pattern, text);
  g_autofree char *value = info != NULL ? dba_url_dup_group (info, 1) : NULL;

  append_option (options, name, value ?: "");
}

/* a:1,b:2/shop */
static char *
rewrite_host_list (const char *text)
{
  g_autoptr (GMatchInfo) info = dba_url_match (
      "^((?:.*@)?" HOST "),(" HOST "(?:," HOST ")*)(/[^?@]*)?(?:\\?([\\w.%~-]+=.*)?)?\\z", text);
  GString *out = NULL;

  if (info == NULL)
    return NULL;

  out = g_string_new (NULL);
  append_group (out, info, 1);
  append_group (out, info, 3);
  g_string_append (out, "?hosts=");
  append_group (out, info, 2);
  g_string_append_c (out, '&');
  append_group (out, info, 4);

  return g_string_free (out, FALSE);
}

/* ;name=value;name={a value with ; or }}} */
static void
append_properties (GString *options, const char *text)
{
  g_autoptr (GMatchInfo) info =
      dba_url_match ("; *([\\w ]+?) *= *(?:\\{((?:[^}]|\\}\\})*)\\}|([^;]*))", text);

  for (; info != NULL && g_match_info_matches (info); g_match_info_next (info, NULL))
    {
      g_autofree char *name = dba_url_dup_group (info, 1);
      g_autoptr (GString) value = g_string_new (NULL);

      append_group (value, info, 2);
      g_string_replace (value, "}}", "}", 0);
      append_group (value, info, 3);
      append_option (options, name, value->str);
    }
}

/* host:1433;databaseName=shop, and host,1433/shop */
static char *
rewrite_properties (const char *text)
{
  g_autoptr (GMatchInfo) jdbc =
      dba_url_match ("^((?:[^;]*@)?[^;@:,/?]*(?:[:,][0-9]+)?(?:/[^;?@]*)?)(;.*)\\z", text);
  g_autofree char *place = jdbc != NULL ? dba_url_dup_group (jdbc, 1) : g_strdup (text);
  g_autofree char *properties = jdbc != NULL ? dba_url_dup_group (jdbc, 2) : g_strdup ("");
  g_autoptr (GMatchInfo) port =
      dba_url_match ("^(?:.*@)?[^@/?:,]+(,)[0-9]+(?:[/?][^@]*)?\\z", place);
  g_autoptr (GString) options = g_string_new (NULL);
  int comma = 0;

  if (port != NULL && g_match_info_fetch_pos (port, 1, &comma, NULL))
    place[comma] = ':';
  append_properties (options, properties);

  return g_strconcat (place, options->str, NULL);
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
    append_option (options, "ssl", "true");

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
static char *
rewrite_oracle (const char *text)
{
  g_autoptr (GMatchInfo) login =
      dba_url_match ("^([^:/@?]+)/(?![^@]*\\?[\\w.%~-]+=)([^@]*@)(?://)?(.*)", text);

  return rewrite_thin (text)
             ?: (login != NULL ? g_match_info_expand_references (login, "\\1:\\2\\3", NULL) : NULL);
}

static const struct
{
  const char *scheme;
  char *(*rewrite) (const char *text); /* NULL if the text is not of its form */
  gboolean is_trusting;
} forms[] = {
  { "postgres", .is_trusting = TRUE }, { "mysql", .is_trusting = TRUE },
  { "mongodb", rewrite_host_list },    { "documentdb", rewrite_host_list },
  { "sqlserver", rewrite_properties }, { "oracle", rewrite_oracle },
};

char *
dba_url_forms_rewrite (const DbaEngine *engine, const char *text)
{
  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    if (forms[i].rewrite != NULL && g_strv_contains (engine->schemes, forms[i].scheme))
      return forms[i].rewrite (text) ?: g_strdup (text);

  return g_strdup (text);
}

gboolean
dba_url_forms_is_trusting (const DbaEngine *engine)
{
  for (gsize i = 0; i < G_N_ELEMENTS (forms); i++)
    if (g_strv_contains (engine->schemes, forms[i].scheme))
      return forms[i].is_trusting;

  return FALSE;
}
