/* From bigquery://project/dataset to a server and a sign-in. No metadata service is ever asked. */

#include "engines/bigquery/dba-bigquery.h"

#include "base/dba-error.h"
#include "base/dba-json.h"

#include <glib/gi18n.h>

#define GOOGLE_ENDPOINT "https://bigquery.googleapis.com"

static gboolean
settle_cap (DbaAddress *address, GError **error)
{
  static const char units[] = "KMGTP";
  const char *text =
      dba_address_get_option (address, "maximum_bytes_billed") ?: DBA_BIGQUERY_DEFAULT_CAP;
  g_auto (GStrv) parts = g_regex_split_simple ("\\A *(\\d+(?:\\.\\d+)?) *([KMGTP]?)(i?)B? *\\z",
                                               text, G_REGEX_CASELESS | G_REGEX_RAW, 0);
  g_autofree char *digits = NULL;
  double n_bytes = -1;

  if (g_strv_length (parts) >= 4)
    {
      n_bytes = g_ascii_strtod (parts[1], NULL);
      for (const char *unit = units;
           *parts[2] != '\0' && unit <= strchr (units, g_ascii_toupper (*parts[2])); unit++)
        n_bytes *= *parts[3] != '\0' ? 1024 : 1000;
    }

  /* Less than a byte must not become 0, which lifts the cap. */
  if (n_bytes < 0 || n_bytes > 1e18 || (n_bytes > 0 && n_bytes < 1))
    return dba_fail_usage (
        error, _ ("The most to scan must be a size such as 500 MB or 2 TB, not “%s”"), text);

  digits = g_strdup_printf ("%.0f", n_bytes);
  dba_address_set_option (address, "maximum_bytes_billed", digits);
  return TRUE;
}

static GUri *
parse_url (const char *text, GError **error)
{
  g_autoptr (GUri) uri = g_uri_parse (text, G_URI_FLAGS_NONE, NULL);

  if (uri != NULL && g_uri_get_host (uri) != NULL && *g_uri_get_host (uri) != '\0'
      && g_strv_contains ((const char *[]){ "http", "https", NULL }, g_uri_get_scheme (uri)))
    return g_steal_pointer (&uri);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("“%s” is not an http or https address"), text);
  return NULL;
}

static gboolean
is_secure (GUri *uri)
{
  return g_str_equal (g_uri_get_scheme (uri), "https");
}

static gboolean
is_googles (GUri *uri)
{
  return is_secure (uri)
         && (g_str_has_suffix (g_uri_get_host (uri), ".googleapis.com")
             || g_str_equal (g_uri_get_host (uri), "accounts.google.com"));
}

/* A token goes only to whoever issued it, so that no URL can draw Google's elsewhere. */
static JsonObject *
load_for (GUri *endpoint, const char *path, GError **error)
{
  g_autoptr (JsonObject) credentials = dba_bigquery_load_credentials (path, error);
  g_autoptr (GUri) issuer =
      credentials != NULL ? parse_url (dba_bigquery_get_token_url (credentials), error) : NULL;

  if (issuer == NULL)
    return NULL;
  if (is_googles (endpoint) ? is_googles (issuer)
                            : g_str_equal (g_uri_get_host (issuer), g_uri_get_host (endpoint))
                                  && is_secure (issuer) == is_secure (endpoint))
    return g_steal_pointer (&credentials);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
               _ ("The credentials in “%s” are for %s, and are not sent to %s"), path,
               g_uri_get_host (issuer), g_uri_get_host (endpoint));
  return NULL;
}

/* In the order of Google's own libraries. */
static char *
find_default_credentials (void)
{
  const char *named = g_getenv ("GOOGLE_APPLICATION_CREDENTIALS") ?: "";
  g_autofree char *usual = g_build_filename (g_get_home_dir (), ".config", "gcloud", NULL);
  g_autofree char *path = g_build_filename (g_getenv ("CLOUDSDK_CONFIG") ?: usual,
                                            "application_default_credentials.json", NULL);

  if (*named != '\0')
    return g_strdup (named);

  return g_file_test (path, G_FILE_TEST_EXISTS) ? g_steal_pointer (&path) : NULL;
}

/* An emulator asks for no sign-in. @credentials is then left NULL. */
static gboolean
settle_credentials (DbaAddress *address, GUri *endpoint, JsonObject **credentials, GError **error)
{
  const char *named = dba_address_get_option (address, "credentials_file")
                          ?: dba_address_get_option (address, "credentials_path");
  g_autofree char *path = g_strdup (named) ?: find_default_credentials ();
  gboolean is_needed = named != NULL || is_googles (endpoint);

  if (path == NULL && is_needed)
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                           _ ("There are no Google credentials to sign in to BigQuery with."));
      dba_error_set_hint (error, _ ("Run “gcloud auth application-default login”, or give the "
                                    "connection a service account’s key file."));
      return FALSE;
    }

  *credentials = path != NULL ? load_for (endpoint, path, is_needed ? error : NULL) : NULL;
  dba_address_set_option (address, "credentials_file", *credentials != NULL ? path : NULL);
  return *credentials != NULL || !is_needed;
}

static gboolean
settle_project (DbaAddress *address, JsonObject *credentials, GError **error)
{
  const char *own = dba_json_get_string (credentials, "project_id")
                        ?: dba_json_get_string (credentials, "quota_project_id");
  g_autofree char *project =
      g_strdup (dba_address_get_option (address, "project") ?: address->host ?: own);

  if (project == NULL)
    return dba_fail_usage (error, _ ("No project is named, as in bigquery://project/dataset."));

  dba_address_set_option (address, "project", project);
  if (dba_address_get_option (address, "billing_project") == NULL)
    dba_address_set_option (address, "billing_project", project);
  return TRUE;
}

gboolean
dba_bigquery_complete (DbaAddress *address, GError **error)
{
  g_autoptr (GUri) endpoint =
      parse_url (dba_address_get_option (address, "endpoint") ?: GOOGLE_ENDPOINT, error);
  g_autoptr (JsonObject) credentials = NULL;

  if (endpoint == NULL || !settle_cap (address, error)
      || !settle_credentials (address, endpoint, &credentials, error)
      || !settle_project (address, credentials, error))
    return FALSE;

  dba_address_set_field (&address->host, g_uri_get_host (endpoint));
  address->port = g_uri_get_port (endpoint) > 0 ? g_uri_get_port (endpoint)
                  : is_secure (endpoint)        ? 443
                                                : 80;
  dba_address_set_option (address, "sslmode", is_secure (endpoint) ? "verify-full" : "disable");

  /* Nor may a URL have another server pass for Google's. */
  if (is_googles (endpoint))
    dba_address_set_option (address, "sslrootcert", NULL);
  return TRUE;
}
