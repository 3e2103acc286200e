/* Risk and passwords, where a language spells them in its own way. */

#include "sql/dba-redact.h"
#include "sql/dba-risk.h"
#include "support/test-dialects.h"
#include "support/test-support.h"

static const struct Risk
{
  const char *path, *engine, *text;
  DbaRisk risk;
} risks[] = {
  { "/risk/mongodb/find", "mongodb", "db.orders.find({status: 'delete'})", DBA_RISK_NONE },
  { "/risk/mongodb/insert", "mongodb", "db.orders.insertOne({})", DBA_RISK_LOW },
  { "/risk/mongodb/drop", "mongodb", "db.orders.drop()", DBA_RISK_HIGH },
  { "/risk/mongodb/stage", "mongodb", "db.orders.aggregate([{$out: 'a'}])", DBA_RISK_HIGH },
  { "/risk/mongodb/quoted-key", "mongodb", "{\"delete\": \"orders\"}", DBA_RISK_HIGH },
  { "/risk/elastic/search", "elasticsearch", "POST /orders/_search\n{}", DBA_RISK_NONE },
  { "/risk/elastic/path", "elasticsearch", "POST /orders/_delete_by_query?refresh", DBA_RISK_HIGH },
  { "/risk/influxql/drop", "influxdb", "DROP MEASUREMENT cpu", DBA_RISK_HIGH },
};

static const struct Password
{
  const char *path, *engine, *text, *logged;
} passwords[] = {
  { "/passwords/mongodb", "mongodb", "db.createUser({user: 'a', pwd: 'b'})",
    "db.createUser({user: 'a', pwd: '***'})" },
  { "/passwords/elastic", "elasticsearch", "{\"password\":\"b\", \"a\": \"c\"}",
    "{\"password\":'***', \"a\": \"c\"}" },
  { "/passwords/oracle", "oracle", "ALTER USER a IDENTIFIED BY \"b\" REPLACE c ACCOUNT UNLOCK",
    "ALTER USER a IDENTIFIED BY '***' REPLACE '***' ACCOUNT UNLOCK" },
};

static void
test_risk (gconstpointer data)
{
  const struct Risk *c = data;

  g_assert_cmpint (dba_sql_assess_risk (dba_test_get_dialect (c->engine), c->text), ==, c->risk);
}

static void
test_password (gconstpointer data)
{
  const struct Password *c = data;
  g_autofree char *logged =
      dba_sql_redact_passwords (dba_test_get_dialect (c->engine), c->text, strlen (c->text));

  g_assert_cmpstr (logged, ==, c->logged);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  for (gsize i = 0; i < G_N_ELEMENTS (risks); i++)
    g_test_add_data_func (risks[i].path, &risks[i], test_risk);
  for (gsize i = 0; i < G_N_ELEMENTS (passwords); i++)
    g_test_add_data_func (passwords[i].path, &passwords[i], test_password);

  return g_test_run ();
}
