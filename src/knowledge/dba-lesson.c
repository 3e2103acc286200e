#include "knowledge/dba-lesson.h"

#include "base/dba-error.h"
#include "knowledge/dba-sections.h"

#include <glib/gi18n.h>

static const struct
{
  const char *name;
  const char *subject_title, *text_title;
  glong max_subject_chars, max_text_chars;
} kinds[] = {
  [DBA_LESSON_TERM] = { "term", N_ ("The term"), N_ ("The meaning"), 200, 1000 },
  [DBA_LESSON_NOTE] = { "note", N_ ("The table's name"), N_ ("The note"), 1000, 1000 },
  [DBA_LESSON_EXAMPLE] = { "example", N_ ("The question"), N_ ("The SQL"), 10000, 100000 },
};

const char *
dba_lesson_kind_get_name (DbaLessonKind kind)
{
  return kinds[kind].name;
}

static char *
dup_tidy (const char *text)
{
  GString *tidy = g_string_new (text);

  dba_sections_unify_line_ends (tidy);
  return g_strstrip (g_string_free (tidy, FALSE));
}

/* In SQL, space at the end of a line may be part of a literal. In prose it is noise. */
static char *
dup_tidy_prose (const char *text)
{
  g_autofree char *tidy = dup_tidy (text);
  g_auto (GStrv) lines = g_strsplit (tidy, "\n", -1);

  for (char **line = lines; *line != NULL; line++)
    g_strchomp (*line);

  return g_strjoinv ("\n", lines);
}

static char *
dup_on_one_line (const char *text)
{
  GString *line = g_string_new (NULL);

  for (const char *at = text ?: ""; *at != '\0'; at++)
    if (!g_ascii_isspace (*at))
      g_string_append_c (line, *at);
    else if (!g_ascii_isspace (at[1]))
      g_string_append_c (line, ' ');

  return g_strstrip (g_string_free (line, FALSE));
}

static char *
dup_key (const char *subject)
{
  g_autofree char *valid = g_utf8_make_valid (subject, -1);
  g_autofree char *normal = g_utf8_normalize (valid, -1, G_NORMALIZE_ALL_COMPOSE);
  g_autofree char *line = dup_on_one_line (normal);

  return g_utf8_casefold (line, -1);
}

DbaLesson *
dba_lesson_new (DbaLessonKind kind, const char *schema, const char *subject, const char *column,
                const char *text)
{
  DbaLesson *self = g_atomic_rc_box_new0 (DbaLesson);

  self->kind = kind;
  self->subject = kind == DBA_LESSON_NOTE   ? g_strdup (subject ?: "")
                  : kind == DBA_LESSON_TERM ? dup_on_one_line (subject)
                                            : dup_tidy (subject);
  self->text = kind == DBA_LESSON_EXAMPLE ? dup_tidy (text) : dup_tidy_prose (text);
  self->schema = g_strdup (schema ?: "");
  self->column = g_strdup (column ?: "");
  self->key = kind == DBA_LESSON_NOTE ? g_strdup (self->subject) : dup_key (self->subject);
  return self;
}

DbaLesson *
dba_lesson_new_term (const char *term, const char *meaning)
{
  return dba_lesson_new (DBA_LESSON_TERM, NULL, term, NULL, meaning);
}

DbaLesson *
dba_lesson_new_example (const char *question, const char *sql)
{
  return dba_lesson_new (DBA_LESSON_EXAMPLE, NULL, question, NULL, sql);
}

/* Without the default schema's name, the note also fits a colleague's copy of a MySQL database. */
DbaLesson *
dba_lesson_new_note (DbaCatalog *catalog, const DbaTable *table, const char *column,
                     const char *text)
{
  gboolean bare = g_strcmp0 (table->schema, catalog->default_schema) == 0;

  return dba_lesson_new (DBA_LESSON_NOTE, bare ? NULL : table->schema, table->name, column, text);
}

DbaLesson *
dba_lesson_ref (DbaLesson *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
lesson_clear (gpointer data)
{
  DbaLesson *self = data;

  g_free (self->subject);
  g_free (self->text);
  g_free (self->schema);
  g_free (self->column);
  g_free (self->key);
}

void
dba_lesson_unref (DbaLesson *self)
{
  g_atomic_rc_box_release_full (self, lesson_clear);
}

guint
dba_lesson_hash (gconstpointer data)
{
  const DbaLesson *self = data;

  return g_str_hash (self->key) * 31 + g_str_hash (self->column) * 7 + g_str_hash (self->schema);
}

gboolean
dba_lesson_equal (gconstpointer self, gconstpointer other)
{
  const DbaLesson *a = self;
  const DbaLesson *b = other;

  return a->kind == b->kind && g_str_equal (a->key, b->key) && g_str_equal (a->schema, b->schema)
         && g_str_equal (a->column, b->column);
}

static gboolean
check_part (const char *title, const char *text, glong max_chars, GError **error)
{
  if (*text == '\0')
    /* Translators: the subject is such as "The term" or "The SQL". */
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s is empty"), _ (title));
  else if (!g_utf8_validate (text, -1, NULL))
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s is not UTF-8 text"), _ (title));
  else if (g_utf8_strlen (text, -1) > max_chars)
    g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s is over the limit of %ld characters"),
                 _ (title), max_chars);
  else
    return TRUE;

  return FALSE;
}

gboolean
dba_lesson_check (const DbaLesson *self, GError **error)
{
  return check_part (kinds[self->kind].subject_title, self->subject,
                     kinds[self->kind].max_subject_chars, error)
         && check_part (kinds[self->kind].text_title, self->text, kinds[self->kind].max_text_chars,
                        error);
}

char *
dba_lesson_dup_title (const DbaLesson *self)
{
  return g_strconcat (self->schema, *self->schema != '\0' ? "." : "", self->subject,
                      *self->column != '\0' ? "." : "", self->column, NULL);
}
