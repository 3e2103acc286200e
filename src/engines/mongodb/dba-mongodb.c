/* MongoDB, and the two services that speak its protocol. They differ only in how they connect. */

#include "engines/mongodb/dba-mongodb.h"
#include "engines/dba-url-forms.h"

#include <glib/gi18n.h>

#define SHARED_PARTS                                                                               \
  .lacks_read_only_mode = TRUE, .lacks_transactions = TRUE, .dialect = &dba_dialect_mongodb,       \
  .driver = &dba_mongodb_driver, .analyzer = &dba_mongodb_analyzer,                                \
  .planner = &dba_mongodb_planner, .doctor = &dba_mongodb_doctor

#define HOST "(?:\\[[^]@]*\\]|[^]\\[@/?#:,]+)(?::[0-9]+)?"

extern const DbaEngine dba_documentdb_engine;

/* libmongoc takes a client's certificate and key from one file. */
static const DbaFormField server_fields[] = {
  { "authSource", DBA_FIELD_TEXT, N_ ("Authentication Database") },
  { "replicaSet", DBA_FIELD_TEXT, N_ ("Replica Set") },
  { "hosts", DBA_FIELD_TEXT, N_ ("Other Members, Such as b:27017,c:27017") },
  { "sslcert", DBA_FIELD_FILE, N_ ("Client Certificate and Key") },
  { "sslkey", DBA_FIELD_HIDDEN },
  { 0 },
};

static const DbaFormField documentdb_fields[] = {
  { "replicaSet", DBA_FIELD_TEXT, N_ ("Replica Set") },
  { "sslmode", DBA_FIELD_TEXT, NULL, "verify-full" },
  { "sslrootcert", DBA_FIELD_FILE, N_ ("Amazon’s Certificates (global-bundle.pem)") },
  { "sslcert", DBA_FIELD_HIDDEN },
  { "sslkey", DBA_FIELD_HIDDEN },
  { 0 },
};

static const DbaFormField atlas_fields[] = {
  { "host", DBA_FIELD_TEXT, N_ ("Cluster Address") },
  { "port", DBA_FIELD_HIDDEN },
  { "ssh", DBA_FIELD_HIDDEN },
  { "authSource", DBA_FIELD_TEXT, N_ ("Authentication Database") },
  { "sslcert", DBA_FIELD_FILE, N_ ("Client Certificate and Key") },
  { "sslkey", DBA_FIELD_HIDDEN },
  { "sslmode", DBA_FIELD_TEXT, NULL, "verify-full" },
  { 0 },
};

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
  dba_url_append_group (out, info, 1);
  dba_url_append_group (out, info, 3);
  g_string_append (out, "?hosts=");
  dba_url_append_group (out, info, 2);
  g_string_append_c (out, '&');
  dba_url_append_group (out, info, 4);

  return g_string_free (out, FALSE);
}

/* Amazon's console gives a cluster's address as a mongodb:// URL. */
static const DbaEngine *
choose (const DbaAddress *address)
{
  return g_regex_match_simple ("\\.docdb(-elastic)?\\.amazonaws\\.com(\\.cn)?\\.?$",
                               address->host ?: "", G_REGEX_CASELESS | G_REGEX_RAW, 0)
             ? &dba_documentdb_engine
             : NULL;
}

const DbaEngine dba_mongodb_engine = {
  .id = "mongodb",
  .title = "MongoDB",
  .schemes = (const char *const[]){ "mongodb", "mongo", NULL },
  .default_port = 27017,
  .rewrite_url = rewrite_host_list,
  .fields = server_fields,
  .choose = choose,
  SHARED_PARTS,
};

const DbaEngine dba_atlas_engine = {
  .id = "atlas",
  .title = "MongoDB Atlas",
  .schemes = (const char *const[]){ "mongodb+srv", "atlas", NULL },
  .fields = atlas_fields,
  SHARED_PARTS,
};

const DbaEngine dba_documentdb_engine = {
  .id = "documentdb",
  .title = "Amazon DocumentDB",
  .schemes = (const char *const[]){ "documentdb", "docdb", NULL },
  .default_port = 27017,
  .rewrite_url = rewrite_host_list,
  .fields = documentdb_fields,
  SHARED_PARTS,
};
