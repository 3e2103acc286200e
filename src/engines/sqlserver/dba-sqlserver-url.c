/* Addresses as Microsoft's own clients write them. */

#include "engines/dba-url-forms.h"
#include "engines/sqlserver/dba-sqlserver.h"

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

      dba_url_append_group (value, info, 2);
      g_string_replace (value, "}}", "}", 0);
      dba_url_append_group (value, info, 3);
      dba_url_append_option (options, name, value->str);
    }
}

/* host:1433;databaseName=shop, and host,1433/shop */
char *
dba_sqlserver_rewrite_url (const char *text)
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
