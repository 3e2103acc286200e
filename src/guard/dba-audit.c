#include "guard/dba-audit.h"

#include "base/dba-error.h"
#include "base/dba-files.h"
#include "base/dba-json.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <string.h>
#include <unistd.h>

static const struct
{
  const char *name, *title;
} events_table[] = {
  [DBA_AUDIT_READ] = { "read", N_ ("Query") },
  [DBA_AUDIT_STATEMENT] = { "statement", N_ ("Your statement") },
  [DBA_AUDIT_REFUSED] = { "refused", N_ ("Refused") },
  [DBA_AUDIT_APPROVED] = { "approved", N_ ("Approved") },
  [DBA_AUDIT_DECLINED] = { "declined", N_ ("Declined") },
  [DBA_AUDIT_UNMASKED] = { "unmasked", N_ ("Unmasked") },
  [DBA_AUDIT_COMMITTED] = { "committed", N_ ("Committed") },
  [DBA_AUDIT_FAILED] = { "failed", N_ ("Failed") },
  [DBA_AUDIT_VALIDATED] = { "validated", N_ ("Validated") },
  [DBA_AUDIT_TOOL] = { "tool", N_ ("Tool") },
};

const char *
dba_audit_event_get_title (DbaAuditEvent event)
{
  return _ (events_table[event].title);
}

static GString *
format_line (const DbaAuditEntry *entry)
{
  g_autoptr (GDateTime) now = g_date_time_new_now_utc ();
  g_autofree char *time = g_date_time_format_iso8601 (now);
  g_autoptr (JsonObject) object = json_object_new ();
  GString *line = g_string_new (NULL);

  dba_json_set_string (object, "time", time);
  dba_json_set_string (object, "database", entry->database);
  dba_json_set_string (object, "actor", entry->by_person ? "person" : "agent");
  dba_json_set_string (object, "event", events_table[entry->event].name);
  dba_json_set_string (object, "sql", entry->sql);
  dba_json_set_string (object, "detail", entry->detail);
  if (entry->n_rows >= 0)
    json_object_set_int_member (object, "rows", entry->n_rows);
  dba_json_append_object (line, object);

  return g_string_append_c (line, '\n');
}

/* One write() to a file in append mode, so that lines of several processes do not mix. */
static gboolean
write_line (int fd, GString *line, gboolean durable)
{
  off_t size = lseek (fd, 0, SEEK_END);
  char last = '\n';

  /* A full disk may have left half a line. */
  if (size > 0 && pread (fd, &last, 1, size - 1) == 1 && last != '\n')
    g_string_prepend_c (line, '\n');

  errno = ENOSPC;
  return write (fd, line->str, line->len) == (gssize) line->len
         && (!durable || fdatasync (fd) == 0 || errno == EINVAL);
}

gboolean
dba_audit_append (const char *path, const DbaAuditEntry *entry, GError **error)
{
  const int flags = O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC;
  g_autoptr (GString) line = format_line (entry);
  gboolean durable = entry->event == DBA_AUDIT_APPROVED || entry->event == DBA_AUDIT_UNMASKED;
  int fd = open (path, flags, 0600);
  gboolean written = FALSE;

  if (fd < 0 && errno == ENOENT && dba_files_make_parents (path, NULL))
    fd = open (path, flags, 0600);

  written = fd >= 0 && write_line (fd, line, durable);
  if (!written)
    g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED, _ ("The audit log %s cannot be written: %s"),
                 path, g_strerror (errno));
  if (fd >= 0)
    close (fd);

  return written;
}

/* An entry that was read back, with the object that holds its strings. */
typedef struct
{
  DbaAuditEntry entry;
  JsonObject *object;
  char *local_time;
} Record;

static void
record_free (Record *self)
{
  json_object_unref (self->object);
  g_free (self->local_time);
  g_free (self);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Record, record_free)

static char *
format_local_time (const char *iso)
{
  g_autoptr (GDateTime) time = iso != NULL ? g_date_time_new_from_iso8601 (iso, NULL) : NULL;
  g_autoptr (GDateTime) local = time != NULL ? g_date_time_to_local (time) : NULL;

  return local != NULL ? g_date_time_format (local, "%F %T") : g_strdup ("");
}

/* NULL for a line that is torn, or is not ours. */
static Record *
parse_line (const char *line, gsize length)
{
  g_autoptr (JsonObject) object = dba_json_parse_object (line, length, NULL);

  for (guint i = 0; i < G_N_ELEMENTS (events_table); i++)
    if (g_strcmp0 (dba_json_get_string (object, "event"), events_table[i].name) == 0)
      {
        Record record = {
          .entry.event = i,
          .entry.by_person = g_strcmp0 (dba_json_get_string (object, "actor"), "person") == 0,
          .entry.database = dba_json_get_string (object, "database") ?: "",
          .entry.sql = dba_json_get_string (object, "sql") ?: "",
          .entry.detail = dba_json_get_string (object, "detail"),
          .entry.n_rows = dba_json_get_int (object, "rows", -1),
          .object = json_object_ref (object),
          .local_time = format_local_time (dba_json_get_string (object, "time")),
        };

        record.entry.time = record.local_time;
        return g_memdup2 (&record, sizeof record);
      }

  return NULL;
}

static gboolean
has_words (const DbaAuditEntry *entry, char **words)
{
  g_autofree char *text = g_strjoin (" ", entry->time, dba_audit_event_get_title (entry->event),
                                     entry->database, entry->sql, entry->detail, NULL);
  g_autofree char *folded = g_utf8_casefold (text, -1);

  for (; *words != NULL; words++)
    if (strstr (folded, *words) == NULL)
      return FALSE;

  return TRUE;
}

GPtrArray *
dba_audit_search (const char *path, const char *query, guint events, guint limit,
                  GCancellable *cancellable, GError **error)
{
  g_autoptr (GPtrArray) found = g_ptr_array_new_with_free_func ((GDestroyNotify) record_free);
  g_autofree char *folded = g_utf8_casefold (query, -1);
  g_auto (GStrv) words = g_strsplit (folded, " ", -1);
  g_autoptr (GMappedFile) file = NULL;
  const char *text = NULL;

  if (!g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&found);
  if ((file = g_mapped_file_new (path, FALSE, error)) == NULL)
    return NULL;

  text = g_mapped_file_get_contents (file);
  for (gsize end = g_mapped_file_get_length (file), start = 0; end > 0 && found->len < limit;
       end = start)
    {
      const char *newline = memrchr (text, '\n', end - 1);
      g_autoptr (Record) record = NULL;

      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return NULL;

      start = newline != NULL ? newline + 1 - text : 0;
      record = parse_line (text + start, end - start);
      if (record != NULL && events & 1u << record->entry.event && has_words (&record->entry, words))
        g_ptr_array_add (found, g_steal_pointer (&record));
    }

  return g_steal_pointer (&found);
}
