#include "engines/sqlserver/dba-sqlserver.h"

#include "base/dba-error.h"

#include <glib/gi18n.h>

static const DbaImporter importer = {
  .type_names = {
    [DBA_VALUE_TEXT] = "NVARCHAR(MAX)",
    [DBA_VALUE_INTEGER] = "BIGINT",
    [DBA_VALUE_DECIMAL] = "DECIMAL",
    [DBA_VALUE_REAL] = "FLOAT",
    [DBA_VALUE_BOOLEAN] = "BIT",
    [DBA_VALUE_DATE] = "DATE",
    [DBA_VALUE_TIMESTAMP] = "DATETIME2",
    [DBA_VALUE_ZONED] = "DATETIMEOFFSET",
    [DBA_VALUE_BINARY] = "VARBINARY(MAX)",
  },
  .max_precision = 38,
  .max_scale = 38,
  .max_name_bytes = 128,
  .load = dba_odbc_load,
};

/* COPY_ONLY leaves the administrator's chain of backups as it is, and NOINIT overwrites nothing. A
 * bare file name goes to the server's folder for backups. */
#define BACKUP_SQL                                                                                 \
  "DECLARE @name sysname = DB_NAME(), @file nvarchar(260) = ?; "                                   \
  "BACKUP DATABASE @name TO DISK = @file WITH COPY_ONLY, CHECKSUM, NOINIT"
#define PATH_SQL                                                                                   \
  "SELECT TOP 1 physical_device_name FROM msdb.dbo.backupmediafamily "                             \
  "WHERE CHARINDEX(?, physical_device_name) > 0 ORDER BY media_set_id DESC"

/* A backup cannot run in a transaction, and the person's own session may be in one. */
static gboolean
back_up (DbaBackup *backup, GError **error)
{
  const DbaAddress *address = dba_connection_get_address (backup->connection);
  const DbaCell file = { backup->path, strlen (backup->path), DBA_KIND_TEXT };
  g_autoptr (DbaConnection) connection = dba_connection_new (address);
  g_autoptr (DbaSession) session =
      dba_connection_begin (connection, DBA_SESSION_OWN, backup->cancellable, error);
  g_autoptr (GPtrArray) none = NULL;
  g_auto (GStrv) paths = NULL;

  if (session != NULL)
    none = dba_odbc_ask (session, DBA_ODBC_RUN, &(DbaStatement){ BACKUP_SQL, &file, 1, G_MAXUINT },
                         backup->cancellable, error);
  if (none == NULL)
    return FALSE;

  paths = dba_session_fetch_strings (session, &(DbaStatement){ PATH_SQL, &file, 1 },
                                     backup->cancellable, NULL);
  backup->server_path = paths != NULL ? g_strdup (paths[0]) : NULL;
  return TRUE;
}

static const DbaArchiver archiver = {
  .place = DBA_BACKUP_ON_SERVER,
  .extension = "bak",
  .advice = N_ ("Restore it with RESTORE DATABASE name FROM DISK = 'file'. It is a copy-only "
                "backup, which leaves the server’s scheduled ones as they are."),
  .run = back_up,
};

const DbaEngine dba_sqlserver_engine = {
  .id = "sqlserver",
  .title = "SQL Server",
  .schemes = (const char *const[]){ "sqlserver", "mssql", NULL },
  .default_port = 1433,
  .rewrite_url = dba_sqlserver_rewrite_url,
  .fields =
      (const DbaFormField[]){
          { "instance", DBA_FIELD_TEXT, N_ ("Instance") },
          { "encrypt", DBA_FIELD_SWITCH, N_ ("Encrypt"), "true" },
          { "trustServerCertificate", DBA_FIELD_SWITCH, N_ ("Trust Any Certificate"), "false" },
          { "sslrootcert", DBA_FIELD_FILE, N_ ("Certificate Authority") },
          { "sslmode", DBA_FIELD_HIDDEN },
          { 0 },
      },
  .lacks_read_only_mode = TRUE,
  .dialect = &dba_dialect_tsql,
  .driver = &dba_sqlserver_driver,
  .analyzer = &dba_sqlserver_analyzer,
  .planner = &dba_sqlserver_planner,
  .doctor = &dba_sqlserver_doctor,
  .importer = &importer,
  .archiver = &archiver,
};
