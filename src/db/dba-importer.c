#include "db/dba-importer.h"

#include "db/dba-indexer.h"

gboolean
dba_load_run (DbaLoad *self, const char *sql, GError **error)
{
  return dba_indexer_run (self->session, sql, G_MAXUINT, self->cancellable, error);
}
