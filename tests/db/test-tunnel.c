/* SSH tunnels, through the real ssh and an sshd on loopback. */

#include "base/dba-secrets.h"
#include "support/test-database.h"
#include "support/test-relay.h"

#include <sys/wait.h>

static char *real_ssh;

static void
write_home_file (const char *name, const char *contents)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), name, NULL);

  g_assert_true (
      g_file_set_contents_full (path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0700, NULL));
}

/* @name is of a public key in the servers' folder, or NULL to trust none. */
static void
trust (const char *name)
{
  g_autofree char *path = g_build_filename (g_getenv ("DBA_TEST_SOCKETS"), name, NULL);
  g_autofree char *key = NULL;
  g_autofree char *line = NULL;

  g_assert_true (name == NULL || g_file_get_contents (path, &key, NULL, NULL));
  line = g_strconcat ("test-sshd ", key, NULL);
  write_home_file ("known_hosts", key != NULL ? line : "");
}

/* ssh finds ~/.ssh by the user's account and not by HOME, so a script hands it our settings. They
 * turn host key checking off, which the tunnel must overrule. */
static gboolean
set_up (DbaTestDatabase *database, const char *destination)
{
  const char *home = g_get_home_dir ();
  g_autofree char *script =
      g_strdup_printf ("#!/bin/sh\nexec %s -F %s/config \"$@\"\n", real_ssh, home);
  g_auto (GStrv) sshd = g_strsplit_set (g_getenv ("DBA_TEST_SSH") ?: "", "@:", 3);
  g_autofree char *config = NULL;

  if (sshd[0] == NULL)
    {
      g_test_skip ("no OpenSSH server");
      return FALSE;
    }

  config = g_strdup_printf (
      "Host inner\n ProxyJump gateway\n"
      "Host gateway inner\n User %s\n HostName %s\n Port %s\n IdentityFile %s\n"
      "Host *\n HostKeyAlias test-sshd\n StrictHostKeyChecking no\n"
      " UserKnownHostsFile %s/known_hosts\n GlobalKnownHostsFile /dev/null\n"
      " IdentityAgent none\n IdentityFile %s/no-key\n KexAlgorithms curve25519-sha256\n",
      sshd[0], sshd[1], sshd[2], g_getenv ("DBA_TEST_SSH_KEY"), home, home);
  write_home_file ("ssh", script);
  write_home_file ("config", config);
  trust ("ssh-host.pub");
  dba_address_set_option (database->address, "ssh", destination ?: g_getenv ("DBA_TEST_SSH"));

  return TRUE;
}

static void
assert_opens (DbaTestDatabase *database)
{
  g_autoptr (DbaConnection) connection = dba_connection_new (database->address);

  dba_test_assert_rows (connection, "SELECT count(*) FROM t", "10");
}

static void
assert_fails (DbaTestDatabase *database, const char *cause)
{
  g_autoptr (DbaConnection) connection = dba_connection_new (database->address);
  g_autoptr (GError) error = NULL;
  g_autofree char *said = NULL;

  g_assert_false (dba_connection_open (connection, NULL, &error));
  said = dba_error_describe (error);
  dba_test_assert_holds (said, cause);
}

/* The certificate is checked against the database's name, and a stop goes through the tunnel. */
static void
test_query (DbaTestDatabase *database)
{
  g_autofree char *authority =
      g_build_filename (g_getenv ("DBA_TEST_CERTIFICATES"), "ca.crt", NULL);
  g_autoptr (GCancellable) cancellable = g_cancellable_new ();
  g_autoptr (DbaConnection) connection = NULL;
  g_autoptr (GError) error = NULL;
  DbaTestJob *job = NULL;

  if (!set_up (database, "gateway"))
    return;

  dba_address_set_field (&database->address->host, "localhost");
  dba_address_set_option (database->address, "sslmode", "verify-full");
  dba_address_set_option (database->address, "sslrootcert", authority);
  connection = dba_connection_new (database->address);
  dba_test_assert_rows (connection, "SELECT count(*) FROM t", "10");

  job = dba_test_job_start (connection, DBA_SESSION_READ, database->engine->slow, cancellable);
  g_free (dba_test_await_running (database));
  g_cancellable_cancel (cancellable);
  error = dba_test_job_join (job);
  g_assert_error (error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  dba_test_await_rows (database->connection, database->engine->list_running, "");
}

static void
test_jump_host (DbaTestDatabase *database)
{
  if (set_up (database, "inner"))
    assert_opens (database);
}

static void
test_named_key (DbaTestDatabase *database)
{
  if (!set_up (database, NULL))
    return;

  assert_fails (database, "Add your key to the SSH agent");
  dba_address_set_option (database->address, "ssh_key", g_getenv ("DBA_TEST_SSH_KEY"));
  assert_opens (database);
}

/* Returns: the path of the servers' key, copied and given the passphrase. */
static char *
lock_key (const char *passphrase)
{
  char *path = g_build_filename (g_get_home_dir (), "locked", NULL);
  const char *command[] = { "ssh-keygen", "-qp", "-a1", "-N", passphrase, "-f", path, NULL };
  g_autofree char *key = NULL;
  int status = -1;

  g_assert_true (g_file_get_contents (g_getenv ("DBA_TEST_SSH_KEY"), &key, NULL, NULL));
  write_home_file ("locked", key);
  g_spawn_sync (NULL, (char **) command, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_STDOUT_TO_DEV_NULL,
                NULL, NULL, NULL, NULL, &status, NULL);
  g_assert_cmpint (status, ==, 0);

  return path;
}

static void
test_passphrase (DbaTestDatabase *database)
{
  static const char passphrase[] = " it's $HOME \\n `100%s` é";
  g_autoptr (DbaConnection) connection = NULL;
  g_autoptr (GError) error = NULL;
  g_autofree char *key = NULL;

  if (!set_up (database, NULL))
    return;

  dba_address_set_option (database->address, "ssh_key", key = lock_key (passphrase));
  connection = dba_connection_new (database->address);
  g_assert_false (dba_connection_open (connection, NULL, &error));
  dba_test_assert_holds (error->message, "Enter passphrase for key");

  dba_secrets_remember (dba_error_get_secret_id (error), "wrong");
  assert_fails (database, "refused the answer");
  dba_secrets_remember (dba_error_get_secret_id (error), passphrase);
  assert_opens (database);
}

/* Only the jump host's key is locked. */
static void
test_jump_host_question (DbaTestDatabase *database)
{
  g_autofree char *path = g_build_filename (g_get_home_dir (), "config", NULL);
  g_autofree char *key = NULL, *settings = NULL;
  g_autoptr (DbaConnection) connection = NULL;
  g_autoptr (GString) changed = NULL;
  g_autoptr (GError) error = NULL;

  if (!set_up (database, "inner"))
    return;

  g_assert_true (g_file_get_contents (path, &settings, NULL, NULL));
  changed = g_string_new (settings);
  g_string_replace (changed, g_getenv ("DBA_TEST_SSH_KEY"), key = lock_key ("for the jump"), 1);
  write_home_file ("config", changed->str);
  dba_address_set_option (database->address, "ssh_key", g_getenv ("DBA_TEST_SSH_KEY"));

  connection = dba_connection_new (database->address);
  g_assert_false (dba_connection_open (connection, NULL, &error));
  dba_test_assert_holds (error->message, "Enter passphrase for key");
  dba_secrets_remember (dba_error_get_secret_id (error), "for the jump");
  assert_opens (database);
}

/* The locked key is tried first, and then the one in the settings. */
static void
test_locked_key_is_passed_over (DbaTestDatabase *database)
{
  g_autofree char *key = NULL;

  if (!set_up (database, "gateway"))
    return;

  dba_address_set_option (database->address, "ssh_key", key = lock_key ("never given"));
  assert_opens (database);
}

static void
test_host_keys (DbaTestDatabase *database)
{
  if (!set_up (database, "gateway"))
    return;

  trust (NULL);
  assert_fails (database, "host key is not known");
  trust ("ssh-key.pub");
  assert_fails (database, "host key has changed");
}

/* The test sshd forwards to loopback by two names only. */
static void
test_forwarding_refused (DbaTestDatabase *database)
{
  if (!set_up (database, "gateway"))
    return;

  dba_address_set_field (&database->address->host, "127.0.0.2");
  assert_fails (database, "The SSH login worked");
}

static void
test_names_are_no_options (DbaTestDatabase *database)
{
  if (!set_up (database, "-V"))
    return;

  assert_fails (database, "must be written as host");
  dba_address_set_option (database->address, "ssh", "gateway");
  dba_address_set_field (&database->address->host, "${HOME}");
  assert_fails (database, "must be a name or an address");
}

static gboolean
has_children (void)
{
  siginfo_t ended;

  return waitid (P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0;
}

static void
test_ends_with_connection (DbaTestDatabase *database)
{
  DbaConnection *connection = NULL;

  if (!set_up (database, "gateway"))
    return;

  connection = dba_connection_new (database->address);
  dba_test_assert_rows (connection, "SELECT 1", "1");
  g_assert_true (has_children ());

  g_object_unref (connection);
  for (int i = 0; i < 1000 && has_children (); i++)
    g_usleep (20 * G_TIME_SPAN_MILLISECOND);
  g_assert_false (has_children ());
}

static void
test_restart (DbaTestDatabase *database)
{
  g_autoptr (DbaAddress) sshd = NULL;
  g_autoptr (DbaTestRelay) relay = NULL;
  g_autoptr (DbaConnection) connection = NULL;
  g_autofree char *destination = NULL;

  if (!set_up (database, NULL))
    return;

  sshd = dba_address_new (NULL);
  sshd->port = g_ascii_strtoull (strrchr (g_getenv ("DBA_TEST_SSH"), ':') + 1, NULL, 10);
  relay = dba_test_relay_new (sshd);
  destination = g_strdup_printf ("gateway:%u", sshd->port);
  dba_address_set_option (database->address, "ssh", destination);
  connection = dba_connection_new (database->address);

  dba_test_assert_rows (connection, "SELECT 1", "1");
  dba_test_relay_cut (relay);
  dba_test_assert_rows (connection, "SELECT 2", "2");
}

int
main (int argc, char **argv)
{
  g_autofree char *path = NULL;

  dba_test_init (&argc, &argv);
  real_ssh = g_find_program_in_path ("ssh");
  path = g_strjoin (":", g_get_home_dir (), g_getenv ("PATH"), NULL);
  g_setenv ("PATH", path, TRUE);

  dba_test_add_database ("/tunnel/query", DBA_TEST_SERVERS, test_query);
  dba_test_add_database ("/tunnel/ends-with-connection", "mysql", test_ends_with_connection);
  dba_test_add_database ("/tunnel/jump-host", "mysql", test_jump_host);
  dba_test_add_database ("/tunnel/jump-host-question", "mysql", test_jump_host_question);
  dba_test_add_database ("/tunnel/named-key", "mysql", test_named_key);
  dba_test_add_database ("/tunnel/passphrase", "mysql", test_passphrase);
  dba_test_add_database ("/tunnel/locked-key-is-passed-over", "mysql",
                         test_locked_key_is_passed_over);
  dba_test_add_database ("/tunnel/host-keys", "mysql", test_host_keys);
  dba_test_add_database ("/tunnel/forwarding-refused", DBA_TEST_SERVERS, test_forwarding_refused);
  dba_test_add_database ("/tunnel/names-are-no-options", "mysql", test_names_are_no_options);
  dba_test_add_database ("/tunnel/restart", DBA_TEST_SERVERS, test_restart);

  return g_test_run ();
}
