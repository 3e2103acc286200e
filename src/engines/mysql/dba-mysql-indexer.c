/* MySQL and MariaDB cannot imagine an index, so here indexes are only estimated and built. */

#include "db/dba-indexer.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>
#include <string.h>

/* A key has 3,072 bytes in InnoDB and 1,000 in MyISAM, and a character may take four. */
#define MAX_KEY_CHARS 740
#define MAX_MYISAM_KEY_CHARS 225
#define PREFIX_CHARS 100

/* The characters that a value may have; 0 if the type is not text or bytes. */
static guint64
get_length (const DbaTableColumn *column)
{
  if (g_regex_match_simple ("^(var)?(char|binary)\\(", column->type, 0, 0))
    return g_ascii_strtoull (strchr (column->type, '(') + 1, NULL, 10);

  return g_regex_match_simple ("^\\w*(text|blob)", column->type, 0, 0) ? G_MAXUINT32 : 0;
}

static gboolean
fit (DbaIndexSpec *spec, const DbaTable *table)
{
  guint room = (table->cannot_roll_back ? MAX_MYISAM_KEY_CHARS : MAX_KEY_CHARS) / spec->keys->len;

  for (guint i = 0; i < spec->keys->len; i++)
    {
      DbaIndexKey *key = spec->keys->pdata[i];
      const DbaTableColumn *column = dba_table_get_column (table, key->column);

      if (g_regex_match_simple ("^(json|vector|geom|(multi)?(point|line|polygon))", column->type, 0,
                                0))
        return FALSE;
      if (get_length (column) > room)
        key->prefix = MIN (room, PREFIX_CHARS);
    }

  return TRUE;
}

static gboolean
can_build_online (DbaIndexLab *lab, const DbaTable *table)
{
  return !table->cannot_roll_back;
}

/* Even an online build takes the table's metadata lock, briefly, at its start and at its end. A
 * build that fails or is killed is undone by the server. */
static gboolean
build (const DbaIndexBuild *self, GError **error)
{
  g_autoptr (DbaSession) session =
      dba_connection_begin (self->connection, DBA_SESSION_WRITE, self->cancellable, error);
  g_autofree char *limit =
      g_strdup_printf ("SET SESSION lock_wait_timeout = %u",
                       MAX (MIN (self->timeout_ms, DBA_INDEX_LOCK_WAIT_MS) / 1000, 1));
  const char *code = NULL;

  if (session != NULL && dba_indexer_run (session, limit, 0, self->cancellable, error)
      && dba_indexer_run (session, self->sql, G_MAXUINT, self->cancellable, error))
    return TRUE;

  code = dba_error_get_engine_code (*error);
  if (g_strcmp0 (code, "1205") == 0)
    dba_error_set_hint (error, _ ("An open transaction is using the table. Try again when it has "
                                  "ended."));
  else if (g_strcmp0 (code, "1845") == 0 || g_strcmp0 (code, "1846") == 0)
    dba_error_set_hint (error, _ ("The server can build this index only by blocking writers. The "
                                  "person can do that in the editor."));
  return FALSE;
}

const DbaIndexer dba_mysql_indexer = {
  .grammar = { &dba_dialect_mysql, "btree hash", .online_clause = "ALGORITHM=INPLACE LOCK=NONE",
               .has_prefixes = TRUE, .max_name_bytes = 64 },
  .fit = fit,
  .unusable_sql = "engines/mysql/unusable-indexes.sql",
  .can_build_online = can_build_online,
  .build = build,
  .snapshot_statements =
      (const char *const[]){
          "COMMIT",
          "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ",
          "SET SESSION autocommit = 1 /*M! , query_cache_type = OFF */",
          "START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY",
          NULL,
      },
};
