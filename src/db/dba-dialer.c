#include "db/dba-dialer.h"

#include "base/dba-error.h"
#include "db/dba-hosts.h"
#include "db/dba-tunnel.h"

#include <glib/gi18n.h>

#define DEFAULT_CONNECT_SECONDS 10

struct _DbaDialer
{
  const DbaAddress *address;
  DbaTunnel *tunnel;
};

DbaDialer *
dba_dialer_new (const DbaAddress *address)
{
  DbaDialer *self = g_new0 (DbaDialer, 1);

  self->address = address;
  self->tunnel = dba_tunnel_new ();

  return self;
}

void
dba_dialer_free (DbaDialer *self)
{
  dba_tunnel_free (self->tunnel);
  g_free (self);
}

static DbaLink *
open_target (const DbaTarget *target, GCancellable *cancellable, GError **error)
{
  const DbaAddress *address = target->address;
  g_autoptr (GError) cause = NULL;
  guint64 seconds = DEFAULT_CONNECT_SECONDS;
  DbaLink *link = NULL;

  g_ascii_string_to_unsigned (dba_address_get_option (address, "connect_timeout") ?: "", 10, 1,
                              3600, &seconds, NULL);
  link = dba_link_open (target, seconds * 1000, cancellable, &cause);

  if (g_error_matches (cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_CONNECT, _ ("“%s” did not answer within %u s."),
                   address->host ?: address->database, (guint) seconds);
      dba_error_set_hint (error,
                          _ ("Check the host and port, and any firewall or VPN on the way."));
    }
  else if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));

  return link;
}

/* An error without a code comes from the way to a server; one with a code is its own answer. */
static gboolean
is_unreachable (const GError *error)
{
  return g_error_matches (error, DBA_ERROR, DBA_ERROR_CONNECT)
         && dba_error_get_engine_code (error) == NULL;
}

static DbaLink *
open_direct (DbaTarget target, const char *host, GCancellable *cancellable, GError **error)
{
  g_auto (GStrv) ips = dba_hosts_resolve (host, cancellable, error);
  g_autoptr (GError) cause = NULL;
  DbaLink *link = NULL;

  for (gsize i = 0; ips != NULL && ips[i] != NULL && (i == 0 || is_unreachable (cause)); i++)
    {
      g_clear_error (&cause);
      target.ip = ips[i];
      link = open_target (&target, cancellable, &cause);
    }

  if (cause != NULL)
    g_propagate_error (error, g_steal_pointer (&cause));

  return link;
}

static DbaLink *
open_tunnelled (DbaTunnel *tunnel, DbaTarget target, const char *host, GCancellable *cancellable,
                GError **error)
{
  g_autoptr (GError) cause = NULL;
  g_autofree char *complaint = NULL;
  guint remote = target.port;
  DbaLink *link = NULL;

  target.ip = "127.0.0.1";
  target.port = 0;

  /* An ssh that is ending may still accept a connection. The tunnel then comes back on a new port.
   */
  for (int attempt = 0; attempt < 2 && (attempt == 0 || is_unreachable (cause)); attempt++)
    {
      guint port = dba_tunnel_open (tunnel, target.address, host, remote, cancellable, error);

      if (port == 0)
        return NULL;
      if (port == target.port)
        break;

      g_clear_error (&cause);
      target.port = port;
      if ((link = open_target (&target, cancellable, &cause)) != NULL)
        return link;
    }

  /* The driver only sees the local port close; ssh knows why. */
  complaint = is_unreachable (cause) ? dba_tunnel_take_complaint (tunnel) : NULL;
  if (complaint == NULL)
    g_propagate_error (error, g_steal_pointer (&cause));
  else
    {
      dba_target_fail (&target, DBA_ERROR_CONNECT, complaint, NULL, error);
      dba_error_set_hint (error, _ ("The SSH login worked. Check the host and port as the SSH host "
                                    "sees them, and that it allows forwarding."));
    }

  return NULL;
}

DbaLink *
dba_dialer_open (DbaDialer *self, DbaSessionMode mode, GCancellable *cancellable, GError **error)
{
  const DbaEngine *engine = self->address->engine;
  g_autoptr (DbaAddress) address = dba_address_copy (self->address);
  DbaTarget target = { .address = address, .mode = mode };
  gboolean uses_tunnel = dba_address_get_option (address, "ssh") != NULL;
  const char *host = NULL;

  if (uses_tunnel && address->host == NULL)
    address->host = g_strdup ("localhost");
  if (engine->driver->complete != NULL && !engine->driver->complete (address, error))
    return NULL;

  target.port = address->port ?: engine->default_port;
  host = dba_address_get_option (address, "hostaddr") ?: address->host;
  if (uses_tunnel)
    return open_tunnelled (self->tunnel, target, host, cancellable, error);

  /* With no port, the host only names a list of servers, and the driver judges each. */
  if (host == NULL || host[0] == '/' || target.port == 0)
    return open_target (&target, cancellable, error);

  return open_direct (target, host, cancellable, error);
}
