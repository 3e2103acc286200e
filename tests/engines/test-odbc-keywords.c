/* The connection strings for the drivers that are not at hand. */

#include "engines/odbc/dba-odbc-keywords.h"
#include "engines/oracle/dba-oracle.h"
#include "engines/sqlserver/dba-sqlserver.h"
#include "support/test-database.h"

#include <glib/gstdio.h>

/* None of these libraries is loaded. */
#define DRIVERS                                                                                    \
  "[ODBC Driver 17 for SQL Server]\nDriver=/absent/libmsodbcsql-17.so\n"                           \
  "[ODBC Driver 18 for SQL Server]\nDriver=/absent/libmsodbcsql-18.so\n"

static const struct Case
{
  const char *name;
  const char *url;
  const char *expected; /* a part of the string, or of the error */
} cases[] = {
  { "sqlserver/default", "sqlserver://ann:pw@db.test/shop",
    "Driver={ODBC Driver 18 for SQL Server};APP=DB Agent;Encrypt=yes;TrustServerCertificate=no;"
    "ConnectRetryCount=0;Server={tcp:db.test,1433};Database=shop;UID=ann;PWD=pw;" },
  { "sqlserver/trusting", "mssql://db.test:1444?encrypt=true&trustServerCertificate=true",
    "Trusted_Connection=yes;Encrypt=yes;TrustServerCertificate=yes;ConnectRetryCount=0;"
    "Server={tcp:192.0.2.1,1444};" },
  { "sqlserver/plain", "sqlserver://db.test?encrypt=false", "Encrypt=no;" },
  { "sqlserver/strict", "sqlserver://db.test?encrypt=strict&trustServerCertificate=true",
    "Encrypt=strict;TrustServerCertificate=no;" },
  { "sqlserver/stricter-holds", "sqlserver://db.test?sslmode=verify-full&encrypt=false",
    "Encrypt=yes;TrustServerCertificate=no;" },
  { "sqlserver/unclear-switch", "sqlserver://db.test?encrypt=ture", "must be true or false" },
  { "sqlserver/instance", "sqlserver://db.test?instance=SQLEXPRESS",
    "Server=db.test\\SQLEXPRESS;" },
  { "sqlserver/backslash", "sqlserver://db.test\\SQLEXPRESS/shop", "Server=db.test\\SQLEXPRESS;" },
  { "sqlserver/port-wins", "sqlserver://db.test:1444?instance=A", "Server={tcp:db.test,1444};" },
  { "sqlserver/odd-instance", "sqlserver://db.test?instance=A%3BEncrypt%3Dno", "only letters" },
  { "sqlserver/tunnel", "sqlserver://db.test?ssh=gate.test",
    "Server={tcp:192.0.2.1,1433};HostNameInCertificate=db.test;" },
  { "sqlserver/jdbc", "jdbc:sqlserver://db.test:1444;databaseName=shop;user=ann;password={a;b}",
    "Server={tcp:db.test,1444};Database=shop;UID=ann;PWD={a;b};" },
  { "sqlserver/password", "sqlserver://ann:%7D%3BEncrypt%3Dno@db.test", "PWD={}};Encrypt=no};" },
  { "sqlserver/named-driver", "mssql+pyodbc://db.test/shop?driver=ODBC+Driver+17+for+SQL+Server",
    "Driver={ODBC Driver 17 for SQL Server};" },
  { "sqlserver/absent-driver", "sqlserver://db.test?driver=FreeTDS", "the package tdsodbc" },
  { "sqlserver/authority", "sqlserver://db.test?sslrootcert=/ca.crt", "takes no file" },

  { "oracle/service", "oracle://ann:pw@db.test/FREEPDB1",
    "Driver={Oracle};NUM=US;DBQ=(DESCRIPTION=(ADDRESS=(PROTOCOL=TCP)(HOST=192.0.2.1)(PORT=1521))"
    "(CONNECT_DATA=(SERVICE_NAME=FREEPDB1)));UID=ann;PWD=pw;" },
  { "oracle/sid", "oracle://ann@db.test:1522?sid=ORCL", "(PORT=1522))(CONNECT_DATA=(SID=ORCL))" },
  { "oracle/tcps", "oracle+tcps://ann@db.test/shop?wallet=/wallet",
    "(PROTOCOL=TCPS)(HOST=db.test)(PORT=2484))(CONNECT_DATA=(SERVICE_NAME=shop))"
    "(SECURITY=(SSL_SERVER_DN_MATCH=TRUE)(MY_WALLET_DIRECTORY=/wallet)));" },
  { "oracle/any-name", "oracle://db.test/shop?sslmode=verify-ca", "SSL_SERVER_DN_MATCH=FALSE" },
  { "oracle/jdbc", "jdbc:oracle:thin:ann/pw@db.test:1521:ORCL", "(SID=ORCL)));UID=ann;PWD=pw;" },
  { "oracle/no-service", "oracle://db.test", "service name" },
  { "oracle/odd-service", "oracle://db.test/a)(HOST=b", "cannot be given" },
  { "oracle/odd-password", "oracle://ann:a%3BDBQ%3Db@db.test/shop", "the value of PWD" },
  { "oracle/authority", "oracle://db.test/shop?sslrootcert=/ca.crt", "only from a wallet" },

  { "odbc/port", "odbc://shop:5432", "no host or port" },
  { "odbc/library", "odbc://shop?Driver=/tmp/x.so", "cannot be set" },
  { "odbc/tls", "odbc://shop?sslmode=require", "odbc.ini" },
};

static char *
build (const char *url, GError **error)
{
  g_autoptr (DbaAddress) address = dba_engines_parse_url (url, error);
  DbaTarget target = { address, "192.0.2.1" };

  if (address == NULL || !address->engine->driver->complete (address, error))
    return NULL;

  target.port = address->port ?: address->engine->default_port;
  return address->engine->driver == &dba_oracle_driver
             ? dba_oracle_build_keywords (&target, "Oracle", error)
             : dba_sqlserver_build_keywords (&target, error);
}

static void
test_case (gconstpointer data)
{
  const struct Case *c = data;
  g_autoptr (GError) error = NULL;
  g_autofree char *text = build (c->url, &error) ?: dba_error_describe (error);

  dba_test_assert_holds (text, c->expected);
}

int
main (int argc, char *argv[])
{
  g_autofree char *folder = g_dir_make_tmp ("dbagent-odbc-XXXXXX", NULL);
  g_autofree char *drivers = g_build_filename (folder, "odbcinst.ini", NULL);
  int status = 0;

  g_setenv ("ODBCSYSINI", folder, TRUE);
  g_assert_true (g_file_set_contents (drivers, DRIVERS, -1, NULL));
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/odbc-keywords/", cases[i].name, NULL);

      g_test_add_data_func (path, &cases[i], test_case);
    }

  status = g_test_run ();
  g_remove (drivers);
  g_rmdir (folder);
  return status;
}
