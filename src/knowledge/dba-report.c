#include "knowledge/dba-report.h"

#include "base/dba-json.h"

#define MAX_KEPT 4

static void
section_free (gpointer data)
{
  DbaReportSection *section = data;

  g_free (section->heading);
  g_free (section->prose);
  g_free (section->sql);
  g_clear_pointer (&section->wishes, json_object_unref);
  g_clear_pointer (&section->reading, dba_reading_free);
  g_clear_pointer (&section->chart, dba_chart_unref);
  g_clear_error (&section->error);
  g_free (section);
}

/* A section calls the kind of its chart "chart". */
static void
copy_wishes (JsonObject *from, const char *from_kind, JsonObject *to, const char *to_kind)
{
  g_auto (GStrv) y = dba_json_dup_strv (from, "y");

  dba_json_set_string (to, to_kind, dba_json_get_string (from, from_kind));
  dba_json_set_string (to, "x", dba_json_get_string (from, "x"));
  dba_json_set_string (to, "series", dba_json_get_string (from, "series"));
  if (y != NULL && y[0] != NULL)
    dba_json_set_strv (to, "y", (const char *const *) y);
}

static DbaReportSection *
section_new (JsonObject *definition)
{
  DbaReportSection *section = g_new0 (DbaReportSection, 1);

  section->heading = g_strdup (dba_json_get_string (definition, "heading"));
  section->prose = g_strdup (dba_json_get_string (definition, "prose"));
  section->sql = g_strdup (dba_json_get_string (definition, "sql"));
  section->wishes = json_object_new ();
  copy_wishes (definition, "chart", section->wishes, "kind");
  if (json_object_get_size (section->wishes) == 0)
    g_clear_pointer (&section->wishes, json_object_unref);

  return section;
}

DbaReport *
dba_report_new (JsonObject *definition)
{
  DbaReport *self = g_atomic_rc_box_new0 (DbaReport);
  JsonArray *sections = dba_json_get_array (definition, "sections");

  self->title = g_strdup (dba_json_get_string (definition, "title") ?: "");
  self->database = g_strdup (dba_json_get_string (definition, "database"));
  self->sections = g_ptr_array_new_with_free_func (section_free);
  for (guint i = 0; i < dba_json_array_get_length (sections); i++)
    g_ptr_array_add (self->sections, section_new (dba_json_array_get_object (sections, i)));

  return self;
}

DbaReport *
dba_report_ref (DbaReport *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear (gpointer data)
{
  DbaReport *self = data;

  g_free (self->title);
  g_free (self->database);
  g_ptr_array_unref (self->sections);
}

void
dba_report_unref (DbaReport *self)
{
  g_atomic_rc_box_release_full (self, clear);
}

void
dba_report_save (DbaReport *self, JsonObject *object)
{
  JsonArray *sections = NULL;

  dba_json_set_string (object, "title", self->title);
  dba_json_set_string (object, "database", self->database);
  sections = dba_json_add_array (object, "sections");
  for (guint i = 0; i < self->sections->len; i++)
    {
      const DbaReportSection *section = self->sections->pdata[i];
      JsonObject *saved = dba_json_array_add_object (sections);

      dba_json_set_string (saved, "heading", section->heading);
      dba_json_set_string (saved, "prose", section->prose);
      dba_json_set_string (saved, "sql", section->sql);
      copy_wishes (section->wishes, "kind", saved, "chart");
    }
}

gboolean
dba_report_run_section (DbaReport *self, guint index, DbaGuard *guard,
                        const DbaGuardRequest *request, GCancellable *cancellable)
{
  DbaReportSection *section = self->sections->pdata[index];
  DbaGuardRequest own = *request;

  self->time = g_get_real_time ();
  if (section->sql == NULL)
    return TRUE;

  own.sql = section->sql;
  section->reading = dba_guard_read (guard, &own, cancellable, &section->error);
  if (section->reading == NULL)
    return FALSE;

  /* The person may have edited it while approving it. */
  g_free (section->sql);
  section->sql = g_strdup (section->reading->sql);
  if (section->wishes != NULL && dba_result_get_n_rows (section->reading->rows) > 0)
    section->chart =
        dba_chart_new (section->reading->rows, section->wishes, cancellable, &section->error);

  return section->error == NULL;
}

typedef struct
{
  char *keys[MAX_KEPT];
  DbaReport *reports[MAX_KEPT];
  guint n_ever;
} Shelf;

static GMutex shelf_lock;

static void
clear_place (Shelf *shelf, guint place)
{
  g_clear_pointer (&shelf->keys[place], g_free);
  g_clear_pointer (&shelf->reports[place], dba_report_unref);
}

static void
shelf_free (gpointer shelf)
{
  for (guint i = 0; i < MAX_KEPT; i++)
    clear_place (shelf, i);
  g_free (shelf);
}

static int
find_place (Shelf *shelf, const char *key)
{
  for (int i = 0; shelf != NULL && i < MAX_KEPT; i++)
    if (shelf->keys[i] != NULL && g_strcmp0 (shelf->keys[i], key) == 0)
      return i;

  return -1;
}

void
dba_report_keep (DbaReport *self, DbaGuard *guard, const char *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shelf_lock);
  Shelf *shelf = g_object_get_data (G_OBJECT (guard), "reports");
  int place = find_place (shelf, key);

  if (shelf == NULL)
    g_object_set_data_full (G_OBJECT (guard), "reports", shelf = g_new0 (Shelf, 1), shelf_free);
  if (place < 0)
    place = shelf->n_ever++ % MAX_KEPT;

  clear_place (shelf, place);
  shelf->keys[place] = g_strdup (key);
  shelf->reports[place] = dba_report_ref (self);
}

DbaReport *
dba_report_dup_kept (DbaGuard *guard, const char *key)
{
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&shelf_lock);
  Shelf *shelf = g_object_get_data (G_OBJECT (guard), "reports");
  int place = find_place (shelf, key);

  return place >= 0 ? dba_report_ref (shelf->reports[place]) : NULL;
}
