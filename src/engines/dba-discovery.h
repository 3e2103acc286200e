#pragma once

#include "db/dba-engine.h"

/* The databases on this machine. Nothing is dialled: the kernel says what is listening.
 * DBAGENT_DISCOVER_PORTS ("postgres=5433,mysql=3307") and DBAGENT_DISCOVER_SOCKETS (folders, with
 * colons between) take the place of the usual ports and folders. */
typedef struct
{
  GPtrArray *servers; /* of DbaAddress, without a database or a user */
  GPtrArray *files;   /* of DbaAddress, by path */
  GStrv programs;     /* the engines' clients that are installed */
  gboolean is_cut;    /* the folder was too large to look all through */
} DbaDiscovery;

/* Blocks. Files are looked for in @folder and a few levels below. */
DbaDiscovery *dba_discovery_new (const char *folder, GCancellable *cancellable, GError **error);
void dba_discovery_free (DbaDiscovery *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaDiscovery, dba_discovery_free)
