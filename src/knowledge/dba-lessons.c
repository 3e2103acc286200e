/* The snapshot. Loading and saving are in dba-notebook.c. */

#include "knowledge/dba-lessons-private.h"

#define MAX_NAME_WORDS 5

typedef struct
{
  DbaLessons public;
  GHashTable *index; /* a set of DbaLesson */
} Lessons;

DbaLessons *
dba_lessons_new (const char *documents)
{
  Lessons *self = g_atomic_rc_box_new0 (Lessons);

  for (int i = 0; i < DBA_N_LESSON_KINDS; i++)
    self->public.of_kind[i] = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_lesson_unref);
  self->public.documents = g_strdup (documents);
  self->index = g_hash_table_new (dba_lesson_hash, dba_lesson_equal);
  return &self->public;
}

void
dba_lessons_add (DbaLessons *self, DbaLesson *lesson)
{
  g_ptr_array_add (self->of_kind[lesson->kind], dba_lesson_ref (lesson));
  g_hash_table_add (((Lessons *) self)->index, lesson);
}

DbaLessons *
dba_lessons_ref (DbaLessons *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
lessons_clear (gpointer data)
{
  Lessons *self = data;

  g_hash_table_unref (self->index);
  for (int i = 0; i < DBA_N_LESSON_KINDS; i++)
    g_ptr_array_unref (self->public.of_kind[i]);
  g_free (self->public.documents);
}

void
dba_lessons_unref (DbaLessons *self)
{
  g_atomic_rc_box_release_full (self, lessons_clear);
}

DbaLesson *
dba_lessons_find (DbaLessons *self, const DbaLesson *lesson)
{
  return g_hash_table_lookup (((Lessons *) self)->index, lesson);
}

const char *
dba_lessons_get_note (DbaLessons *self, DbaCatalog *catalog, const DbaTable *table,
                      const char *column)
{
  DbaLesson probe = { DBA_LESSON_NOTE, .schema = "", .column = (char *) (column ?: ""),
                      .key = (char *) table->name };
  const DbaLesson *note = NULL;

  if (self == NULL || self->of_kind[DBA_LESSON_NOTE]->len == 0)
    return NULL;

  if (g_strcmp0 (table->schema, catalog->default_schema) == 0)
    note = dba_lessons_find (self, &probe);
  probe.schema = (char *) table->schema;
  note = note ?: dba_lessons_find (self, &probe);

  return note != NULL ? note->text : NULL;
}

gboolean
dba_lessons_has_example (DbaLessons *self, const char *question, const char *sql)
{
  g_autoptr (DbaLesson) example = dba_lesson_new_example (question, sql);
  const DbaLesson *saved = dba_lessons_find (self, example);

  return saved != NULL && g_str_equal (saved->text, example->text);
}

/* Lower case, with a space on both sides of each run of the characters that bare names have. */
static char *
dup_spaced (const char *text)
{
  GString *out = g_string_new (" ");

  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    if (g_unichar_isalnum (g_utf8_get_char (at)) || *at == '_')
      g_string_append_unichar (out, g_unichar_tolower (g_utf8_get_char (at)));
    else if (out->str[out->len - 1] != ' ')
      g_string_append_c (out, ' ');
  if (out->str[out->len - 1] != ' ')
    g_string_append_c (out, ' ');

  return g_string_free (out, FALSE);
}

static void
forget_name (GHashTable *names, const char *name)
{
  g_autofree char *spaced = dup_spaced (name);

  g_hash_table_remove (names, spaced);
}

/* A name that something in scope has too gives nothing away. */
static GHashTable *
list_hidden_names (DbaCatalog *whole, DbaCatalog *scoped)
{
  GHashTable *names = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);

  if (whole == scoped)
    return names;

  for (guint i = 0; i < whole->tables->len; i++)
    g_hash_table_add (names, dup_spaced (((DbaTable *) whole->tables->pdata[i])->name));
  for (guint i = 0; i < scoped->tables->len; i++)
    {
      const DbaTable *table = scoped->tables->pdata[i];

      forget_name (names, table->name);
      for (guint j = 0; j < table->columns->len; j++)
        forget_name (names, ((DbaTableColumn *) table->columns->pdata[j])->name);
    }
  g_hash_table_remove (names, " ");

  return names;
}

static gboolean
names_any (const char *text, GHashTable *names)
{
  g_autofree char *spaced = g_hash_table_size (names) > 0 ? dup_spaced (text) : NULL;

  for (char *start = spaced; start != NULL; start = strchr (start + 1, ' '))
    {
      char *end = start;

      for (int i = 0; i < MAX_NAME_WORDS && (end = strchr (end + 1, ' ')) != NULL; i++)
        {
          g_autofree char *words = g_strndup (start, end + 1 - start);

          if (g_hash_table_contains (names, words))
            return TRUE;
        }
    }

  return FALSE;
}

DbaLessons *
dba_lessons_narrow (DbaLessons *self, DbaCatalog *whole, DbaCatalog *scoped)
{
  g_autoptr (GHashTable) hidden = list_hidden_names (whole, scoped);
  DbaLessons *part = dba_lessons_new (self->documents);
  GPtrArray *terms = self->of_kind[DBA_LESSON_TERM];
  GPtrArray *notes = self->of_kind[DBA_LESSON_NOTE];

  for (guint i = 0; i < terms->len; i++)
    if (!names_any (((DbaLesson *) terms->pdata[i])->text, hidden))
      dba_lessons_add (part, terms->pdata[i]);

  for (guint i = 0; i < notes->len; i++)
    {
      DbaLesson *note = notes->pdata[i];
      const DbaTable *table =
          dba_catalog_get_table (scoped, *note->schema ? note->schema : NULL, note->subject);

      if (table != NULL && (*note->column == '\0' || dba_table_get_column (table, note->column))
          && !names_any (note->text, hidden))
        dba_lessons_add (part, note);
    }

  return part;
}
