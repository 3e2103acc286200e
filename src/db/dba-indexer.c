#include "db/dba-indexer.h"

#include "base/dba-files.h"

#include <string.h>

gboolean
dba_indexer_run (DbaSession *session, const char *sql, guint timeout_ms, GCancellable *cancellable,
                 GError **error)
{
  DbaStatement statement = { sql, .timeout_ms = timeout_ms };
  g_auto (GStrv) rows = dba_session_fetch_strings (session, &statement, cancellable, error);

  return rows != NULL;
}

GStrv
dba_indexer_ask (DbaSession *session, const char *path, const char *schema, const char *name,
                 GCancellable *cancellable, GError **error)
{
  const DbaCell names[] = { { schema, strlen (schema), DBA_KIND_TEXT },
                            { name, strlen (name), DBA_KIND_TEXT } };
  DbaStatement statement = { dba_data_get_text (path), names, G_N_ELEMENTS (names) };

  return dba_session_fetch_strings (session, &statement, cancellable, error);
}
