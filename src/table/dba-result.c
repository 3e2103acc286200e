#include "table/dba-result.h"

#include "base/dba-files.h"
#include "table/dba-packed-row.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/mman.h>
#include <unistd.h>

/* A page is closed by whichever of these it reaches first. */
#define PAGE_BYTES (64 << 10)
#define PAGE_ROWS 1024

/* Pages stay in memory up to this much; later ones go to the file. */
#define RESIDENT_BYTES (2 << 20)

/* A page this large holds one huge value. It is mapped, not read, as a grid needs only its start.
 */
#define MAPPED_BYTES (256 << 10)

#define QUICK_TO_CLOSE_BYTES (8 << 20)

/* The first rows are announced at once, and later ones no more often than this. */
#define CHANGED_INTERVAL_MS 100
#define FIRST_ROWS 64

typedef struct
{
  guint64 first_row;
  guint64 offset; /* in the file, unless it is resident */
  gsize size;
  char *resident;
} Page;

struct _DbaResult
{
  GObject parent_instance;

  GStringChunk *strings;
  DbaColumn *columns;
  guint n_columns;

  /* The appending thread's own. Readers use the file only through pages that it has published. */
  int fd;
  guint64 file_size;
  gsize resident_size;

  GMutex lock;   /* for the rest */
  GArray *pages; /* of Page; closed, and never changed again */
  GString *tail; /* the packed rows after them */
  guint64 tail_first_row;
  guint64 n_rows;
  DbaResultState state;
  gint64 elapsed_us;
  GSource *announcement;
};

G_DEFINE_FINAL_TYPE (DbaResult, dba_result, G_TYPE_OBJECT)

static guint changed_signal;

static void
clear_announcement (DbaResult *self)
{
  if (self->announcement != NULL)
    g_source_destroy (self->announcement);
  g_clear_pointer (&self->announcement, g_source_unref);
}

static gpointer
close_worker (gpointer fd)
{
  close (GPOINTER_TO_INT (fd));
  return NULL;
}

/* Closing gives the file's blocks back, which for a gigabyte would freeze the main loop. */
static void
close_file (DbaResult *self)
{
  if (self->file_size > QUICK_TO_CLOSE_BYTES)
    g_thread_unref (g_thread_new ("close-rows", close_worker, GINT_TO_POINTER (self->fd)));
  else if (self->fd >= 0)
    close (self->fd);
}

static void
dba_result_finalize (GObject *object)
{
  DbaResult *self = DBA_RESULT (object);

  clear_announcement (self);
  for (guint i = 0; i < self->pages->len; i++)
    g_free (g_array_index (self->pages, Page, i).resident);
  close_file (self);
  g_array_unref (self->pages);
  g_string_free (self->tail, TRUE);
  g_string_chunk_free (self->strings);
  g_free (self->columns);
  g_mutex_clear (&self->lock);

  G_OBJECT_CLASS (dba_result_parent_class)->finalize (object);
}

static void
dba_result_class_init (DbaResultClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = dba_result_finalize;
  changed_signal = g_signal_new ("changed", DBA_TYPE_RESULT, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
dba_result_init (DbaResult *self)
{
  g_mutex_init (&self->lock);
  self->strings = g_string_chunk_new (256);
  self->pages = g_array_new (FALSE, FALSE, sizeof (Page));
  self->tail = g_string_new (NULL);
  self->fd = -1;
}

static const char *
keep (DbaResult *self, const char *text, const char *fallback)
{
  return text != NULL ? g_string_chunk_insert_const (self->strings, text) : fallback;
}

DbaResult *
dba_result_new (const DbaColumn *columns, guint n_columns)
{
  DbaResult *self = g_object_new (DBA_TYPE_RESULT, NULL);

  self->n_columns = n_columns;
  self->columns = g_new (DbaColumn, n_columns);
  for (guint i = 0; i < n_columns; i++)
    self->columns[i] = (DbaColumn){
      .name = keep (self, columns[i].name, ""),
      .type = keep (self, columns[i].type, ""),
      .kind = columns[i].kind,
      .source_schema = keep (self, columns[i].source_schema, NULL),
      .source_table = keep (self, columns[i].source_table, NULL),
      .source_column = keep (self, columns[i].source_column, NULL),
      .is_path = columns[i].is_path,
    };

  return self;
}

static gboolean
announce_cb (gpointer weak)
{
  g_autoptr (DbaResult) self = g_weak_ref_get (weak);

  if (self != NULL)
    {
      g_mutex_lock (&self->lock);
      clear_announcement (self);
      g_mutex_unlock (&self->lock);
      g_signal_emit (self, changed_signal, 0);
    }

  return G_SOURCE_REMOVE;
}

static void
weak_ref_free (gpointer weak)
{
  g_weak_ref_clear (weak);
  g_free (weak);
}

/* With the lock held. The source goes with the result, so none piles up where no loop runs. */
static void
announce (DbaResult *self, gboolean at_once)
{
  if (self->announcement == NULL)
    {
      GWeakRef *weak = g_new (GWeakRef, 1);

      g_weak_ref_init (weak, self);
      self->announcement = g_timeout_source_new (CHANGED_INTERVAL_MS);
      g_source_set_priority (self->announcement, G_PRIORITY_HIGH_IDLE);
      g_source_set_callback (self->announcement, announce_cb, weak, weak_ref_free);
      g_source_attach (self->announcement, NULL);
    }

  if (at_once)
    g_source_set_ready_time (self->announcement, 0);
}

static gboolean
fail_with_errno (GError **error)
{
  int cause = errno;

  g_set_error (error, G_IO_ERROR, g_io_error_from_errno (cause),
               _ ("Cannot keep more rows in “%s”: %s"), g_get_user_cache_dir (),
               g_strerror (cause));
  return FALSE;
}

/* In the cache folder, because /tmp is often memory. The file has no name once it is open. */
static gboolean
open_file (DbaResult *self, GError **error)
{
  g_autofree char *path = dba_files_build_cache_path ("rows-XXXXXX");

  if (!dba_files_make_parents (path, error))
    return FALSE;

  self->fd = g_mkstemp_full (path, O_RDWR | O_CLOEXEC, 0600);
  if (self->fd < 0)
    return fail_with_errno (error);

  g_unlink (path);
  return TRUE;
}

static gboolean
write_tail (DbaResult *self, GError **error)
{
  if (self->fd < 0 && !open_file (self, error))
    return FALSE;

  for (gsize done = 0; done < self->tail->len;)
    {
      gssize n = TEMP_FAILURE_RETRY (pwrite (self->fd, self->tail->str + done,
                                             self->tail->len - done, self->file_size + done));

      if (n < 0)
        return fail_with_errno (error);
      done += n;
    }

  self->file_size += self->tail->len;
  return TRUE;
}

/* Only the appending thread changes the tail, so it may read and write it out without the lock. */
static gboolean
close_page_if_full (DbaResult *self, GError **error)
{
  Page page = { self->tail_first_row, self->file_size, self->tail->len, NULL };

  if (page.size < PAGE_BYTES && self->n_rows - page.first_row < PAGE_ROWS)
    return TRUE;

  if (self->resident_size + page.size <= RESIDENT_BYTES)
    {
      page.resident = g_memdup2 (self->tail->str, page.size);
      self->resident_size += page.size;
    }
  else if (!write_tail (self, error))
    return FALSE;

  g_mutex_lock (&self->lock);
  g_array_append_val (self->pages, page);
  g_string_truncate (self->tail, 0);
  self->tail_first_row = self->n_rows;
  g_mutex_unlock (&self->lock);

  return TRUE;
}

static void
count_row (DbaResult *self)
{
  self->n_rows++;
  announce (self, self->n_rows == 1 || self->n_rows == FIRST_ROWS);
}

gboolean
dba_result_append (DbaResult *self, const DbaCell *row, GError **error)
{
  gboolean fits = FALSE;

  g_mutex_lock (&self->lock);
  fits = dba_packed_row_append (self->tail, row, self->n_columns);
  if (fits)
    count_row (self);
  g_mutex_unlock (&self->lock);

  if (!fits)
    g_set_error (error, G_IO_ERROR, G_IO_ERROR_MESSAGE_TOO_LARGE, _ ("A row is larger than 4 GiB"));
  return fits && close_page_if_full (self, error);
}

gboolean
dba_result_append_packed (DbaResult *self, const char *packed, GError **error)
{
  g_mutex_lock (&self->lock);
  g_string_append_len (self->tail, packed, dba_packed_row_get_size (packed));
  count_row (self);
  g_mutex_unlock (&self->lock);

  return close_page_if_full (self, error);
}

void
dba_result_finish (DbaResult *self, DbaResultState state, gint64 elapsed_us)
{
  g_mutex_lock (&self->lock);
  self->state = state;
  self->elapsed_us = elapsed_us;
  announce (self, TRUE);
  g_mutex_unlock (&self->lock);
}

guint
dba_result_get_n_columns (DbaResult *self)
{
  return self->n_columns;
}

const DbaColumn *
dba_result_get_columns (DbaResult *self)
{
  return self->columns;
}

gboolean
dba_result_has_columns_of (DbaResult *self, DbaResult *other)
{
  if (self->n_columns != other->n_columns)
    return FALSE;

  for (guint i = 0; i < self->n_columns; i++)
    if (!g_str_equal (self->columns[i].name, other->columns[i].name))
      return FALSE;

  return TRUE;
}

guint64
dba_result_get_n_rows (DbaResult *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->n_rows;
}

DbaResultState
dba_result_get_state (DbaResult *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->state;
}

gint64
dba_result_get_elapsed_us (DbaResult *self)
{
  G_GNUC_UNUSED g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);

  return self->elapsed_us;
}

void
dba_result_set_cost (DbaResult *self, const char *cost)
{
  g_object_set_data_full (G_OBJECT (self), "cost", g_strdup (cost), g_free);
}

const char *
dba_result_get_cost (DbaResult *self)
{
  return g_object_get_data (G_OBJECT (self), "cost");
}

struct _DbaRowReader
{
  DbaResult *result;
  DbaCell *cells;
  GString *copy;
  char *map;
  gsize map_size;

  const char *page; /* the rows from first_row up to end_row: resident, in copy, or in map */
  guint64 first_row;
  guint64 end_row;
  guint64 row; /* the one that starts at offset */
  gsize offset;
};

DbaRowReader *
dba_row_reader_new (DbaResult *result)
{
  DbaRowReader *self = g_new0 (DbaRowReader, 1);

  self->result = g_object_ref (result);
  self->cells = g_new0 (DbaCell, result->n_columns + 1);
  self->copy = g_string_new (NULL);

  return self;
}

static void
unmap (DbaRowReader *self)
{
  if (self->map != NULL)
    munmap (g_steal_pointer (&self->map), self->map_size);
}

void
dba_row_reader_free (DbaRowReader *self)
{
  unmap (self);
  g_object_unref (self->result);
  g_string_free (self->copy, TRUE);
  g_free (self->cells);
  g_free (self);
}

static guint
find_page (GArray *pages, guint64 row)
{
  guint low = 0;
  guint high = pages->len;

  while (high - low > 1)
    {
      guint middle = low + (high - low) / 2;

      if (g_array_index (pages, Page, middle).first_row <= row)
        low = middle;
      else
        high = middle;
    }

  return low;
}

/* The file stands in for memory: as with swap, there is no going on if it cannot be read back. */
static const char *
read_page (DbaRowReader *self, const Page *page)
{
  int fd = self->result->fd;

  if (page->size >= MAPPED_BYTES)
    {
      gsize lead = page->offset % sysconf (_SC_PAGESIZE);

      self->map_size = lead + page->size;
      self->map = mmap (NULL, self->map_size, PROT_READ, MAP_SHARED, fd, page->offset - lead);
      if (self->map != MAP_FAILED)
        return self->map + lead;
    }
  else
    {
      g_string_set_size (self->copy, page->size);
      if (TEMP_FAILURE_RETRY (pread (fd, self->copy->str, page->size, page->offset))
          == (gssize) page->size)
        return self->copy->str;
    }

  g_error ("Cannot read back a page of rows: %s", g_strerror (errno));
}

static void
load_page (DbaRowReader *self, guint64 row)
{
  DbaResult *result = self->result;
  Page page = { 0 };

  unmap (self);

  g_mutex_lock (&result->lock);
  if (row >= result->tail_first_row)
    {
      page.first_row = result->tail_first_row;
      self->end_row = result->n_rows;
      g_string_append_len (g_string_truncate (self->copy, 0), result->tail->str, result->tail->len);
      page.resident = self->copy->str;
    }
  else
    {
      guint index = find_page (result->pages, row);

      page = g_array_index (result->pages, Page, index);
      self->end_row = index + 1 < result->pages->len
                          ? g_array_index (result->pages, Page, index + 1).first_row
                          : result->tail_first_row;
    }
  g_mutex_unlock (&result->lock);

  self->page = page.resident != NULL ? page.resident : read_page (self, &page);
  self->row = self->first_row = page.first_row;
  self->offset = 0;
}

const char *
dba_row_reader_get_packed (DbaRowReader *self, guint64 row)
{
  if (row < self->first_row || row >= self->end_row)
    load_page (self, row);
  g_return_val_if_fail (row < self->end_row, NULL);

  if (row < self->row)
    {
      self->row = self->first_row;
      self->offset = 0;
    }
  for (; self->row < row; self->row++)
    self->offset += dba_packed_row_get_size (self->page + self->offset);

  return self->page + self->offset;
}

const DbaCell *
dba_row_reader_get (DbaRowReader *self, guint64 row)
{
  const char *packed = dba_row_reader_get_packed (self, row);

  if (packed == NULL)
    return NULL;

  dba_packed_row_read (packed, G_MAXSIZE, self->cells, self->result->n_columns);
  return self->cells;
}
