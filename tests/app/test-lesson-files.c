#include "app/dba-lesson-files.h"

#include "app/dba-core-lessons.h"
#include "base/dba-files.h"
#include "support/test-database.h"

#define SCHEMA                                                                                     \
  "CREATE TABLE orders (id, total); CREATE TABLE \"a.b *c*\" (\"x\"\"y\", \"__z__\", \"l\nm\")"

typedef struct
{
  DbaCore *core;
  DbaGuard *guard, *colleague;
  char *folder;
} Fixture;

static DbaGuard *
open_database (DbaCore *core, const char *name)
{
  g_autofree char *path = dba_test_build_scratch_path (name);
  sqlite3 *db = NULL;

  sqlite3_open (path, &db);
  g_assert_cmpint (sqlite3_exec (db, SCHEMA, NULL, NULL, NULL), ==, SQLITE_OK);
  sqlite3_close (db);

  return dba_core_open_database (core, path, NULL, NULL);
}

static void
set_up (Fixture *self, gconstpointer data)
{
  self->core = dba_core_new (NULL);
  self->guard = open_database (self->core, "one.db");
  self->colleague = open_database (self->core, "two.db");
  self->folder = dba_test_build_scratch_path ("team");
}

static void
tear_down (Fixture *self, gconstpointer data)
{
  g_object_unref (self->guard);
  g_object_unref (self->colleague);
  g_object_unref (self->core);
  g_free (self->folder);
}

/* Takes @lesson. */
static void
teach (DbaGuard *guard, DbaLesson *lesson)
{
  g_assert_true (dba_lessons_save (guard, lesson, NULL));
  dba_lesson_unref (lesson);
}

static void
put (Fixture *self, const char *name, const char *text)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);

  g_assert_true (dba_files_make_parents (path, NULL));
  g_assert_true (g_file_set_contents (path, text, -1, NULL));
}

static void
assert_file (Fixture *self, const char *name, const char *expected)
{
  g_autofree char *path = g_build_filename (self->folder, name, NULL);
  g_autofree char *text = NULL;

  g_file_get_contents (path, &text, NULL, NULL);
  g_assert_cmpstr (text, ==, expected);
}

static char *
show (DbaGuard *guard)
{
  g_autoptr (DbaLessons) lessons = dba_lessons_load (guard, NULL);
  g_autoptr (DbaPolicy) policy = dba_guard_dup_policy (guard);
  GString *text = g_string_new (policy->description);

  for (int kind = 0; kind < DBA_N_LESSON_KINDS; kind++)
    for (guint i = 0; i < lessons->of_kind[kind]->len; i++)
      {
        const DbaLesson *lesson = lessons->of_kind[kind]->pdata[i];
        g_autofree char *title = dba_lesson_dup_title (lesson);

        g_string_append_printf (text, "[%s=%s]", title, lesson->text);
      }

  return g_string_free (text, FALSE);
}

static void
assert_knows (DbaGuard *guard, const char *expected)
{
  g_autofree char *known = show (guard);

  g_assert_cmpstr (known, ==, expected);
}

static DbaLessonImport *
import (Fixture *self, DbaGuard *guard)
{
  g_autoptr (GError) error = NULL;
  DbaLessonImport *done = dba_lesson_files_import (self->core, guard, self->folder, NULL, &error);

  g_assert_no_error (error);
  return done;
}

static void
test_awkward_texts_come_back (Fixture *self, gconstpointer data)
{
  static const char *const texts[] = {
    "Order #",
    "# one\n## two",
    "a\n---\nb\n===",
    "```sql\n# kept\n```",
    "```\nnever shut",
    "<!-- never shut",
    "\\# a\n\\\\- b",
    "*a* _b_ `c` [d](e) <f> &amp; \\",
    "- a\n  - b",
    "a\n\n\n    # code",
    "\"é\" 😀",
    "[ref]: /url",
    "a\rb",
  };
  static const char *const columns[] = { NULL, "x\"y", "__z__", "l\nm" };
  g_autofree char *expected = NULL;
  g_autoptr (DbaLessonImport) done = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    {
      teach (self->guard, dba_lesson_new_term (texts[i], texts[i]));
      teach (self->guard, dba_lesson_new_example (texts[i], texts[i]));
    }
  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    teach (self->guard, dba_lesson_new (DBA_LESSON_NOTE, NULL, "a.b *c*", columns[i], texts[i]));
  teach (self->guard, dba_lesson_new (DBA_LESSON_NOTE, "other", "t", "c", "Elsewhere"));
  g_assert_true (dba_core_save_description (self->core, self->guard, "# A\n\nshop", NULL));

  g_assert_cmpint (dba_lesson_files_export (self->core, self->guard, self->folder, NULL), ==, 4);
  done = import (self, self->colleague);
  expected = show (self->guard);
  assert_knows (self->colleague, expected);
  g_assert_cmpuint (done->warnings->len, ==, 1);
}

static void
test_export_keeps_other_peoples_text (Fixture *self, gconstpointer data)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaLessonImport) done = NULL;

  teach (self->guard, dba_lesson_new_term ("Sale", "An order"));
  teach (self->guard, dba_lesson_new (DBA_LESSON_NOTE, NULL, "orders", "total", "Cents"));
  g_assert_cmpint (dba_lesson_files_export (self->core, self->guard, self->folder, NULL), ==, 2);
  assert_file (self, "glossary.md", "# Glossary\n\n## Sale\n\nAn order\n");
  assert_file (self, "notes.md", "# Notes\n\n## orders\n\n### total\n\nCents\n");

  teach (self->guard, dba_lesson_new_term ("Sale", "A paid order"));
  put (self, "notes.md", "## orders\nEdited\n");
  g_assert_cmpint (dba_lesson_files_export (self->core, self->guard, self->folder, &error), ==, -1);
  dba_test_assert_holds (error->message, "notes.md");
  assert_file (self, "glossary.md", "# Glossary\n\n## Sale\n\nAn order\n");
  g_assert_cmpint (dba_lesson_files_export (self->core, self->colleague, self->folder, NULL), <, 0);

  done = import (self, self->guard);
  assert_knows (self->guard, "[Sale=An order][orders=Edited][orders.total=Cents]");
  g_assert_true (dba_lesson_import_undo (done, self->core, self->guard, NULL));
  assert_knows (self->guard, "[Sale=A paid order][orders.total=Cents]");
  g_assert_cmpint (dba_lesson_files_export (self->core, self->guard, self->folder, NULL), ==, -1);

  dba_lesson_import_free (import (self, self->guard));
  g_assert_cmpint (dba_lesson_files_export (self->core, self->guard, self->folder, NULL), ==, 2);
  assert_file (self, "notes.md", "# Notes\n\n## orders\n\nEdited\n\n### total\n\nCents\n");

  put (self, "examples.jsonl", "{\"id\": \"mine\", \"question\": \"Q\", \"gold_sql\": \"S\"}");
  dba_lesson_import_free (import (self, self->guard));
  g_assert_cmpint (dba_lesson_files_export (self->core, self->guard, self->folder, NULL), ==, -1);
}

static const struct Case
{
  const char *name, *file, *text;
  const char *known, *problem;
} cases[] = {
  { "windows", "glossary.md", "\xef\xbb\xbf\r\n# Glossary\r\n\r\n\r\n##  Sale \r\na \r\nb\r\n\r\n",
    "[Sale=a\nb]" },
  { "underlined", "glossary.md", "Sale\n----\na", "[Sale=a]" },
  { "same-twice", "glossary.md", "## Sale\na\n## Sale\na\n", "[Sale=a]" },
  { "names", "notes.md", "## `main.Orders`\n### **TOTAL**\na\n### id\n", "[orders.total=a]" },
  { "blank", "examples.jsonl", "\r\n \n", "" },
  { "no-meaning", "glossary.md", "## A\na\n## B\n\n", NULL, "line 3: The meaning is empty" },
  { "no-term", "glossary.md", "##\na\n", NULL, "line 1: The term is empty" },
  { "list", "glossary.md", "# Glossary\n\n- Sale: a\n", NULL, "line 3: This text belongs to no" },
  { "no-space", "glossary.md", "## A\na\n\n##B\nb\n", NULL, "line 4: A heading needs a space" },
  { "no-break-space", "glossary.md", "## A\na\n##\u00a0B\nb\n", NULL, "line 3: A heading needs" },
  { "open-fence", "glossary.md", "## A\n```\na\n\n## B\nb\n", NULL, "line 1: A code block" },
  { "conflict", "glossary.md", "## A\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> main\n", NULL,
    "line 2: This is a merge conflict" },
  { "twice", "glossary.md", "## A\na\n## a\nb\n", NULL, "line 3: Line 1 says something else" },
  { "deep", "glossary.md", "## A\na\n### B\nb\n", NULL, "line 3: This heading is too deep" },
  { "no-table", "notes.md", "### total\na\n", NULL, "notes.md, line 1: This column belongs" },
  { "latin-1", "notes.md", "## orders\ncaf\xe9\n", NULL, "notes.md, line 2: this is not UTF-8" },
  { "json", "examples.jsonl", "\n{\"question\": \"Q\"}", NULL, "examples.jsonl, line 2" },
};

static void
test_edited_by_hand (Fixture *self, gconstpointer data)
{
  const struct Case *c = data;
  g_autofree char *expected = g_strconcat ("Shop", c->known, NULL);
  g_autoptr (DbaLessonImport) done = NULL;
  g_autoptr (GError) error = NULL;

  put (self, "description.md", "Shop\n");
  put (self, c->file, c->text);
  done = dba_lesson_files_import (self->core, self->guard, self->folder, NULL, &error);
  assert_knows (self->guard, c->known != NULL ? expected : "");
  if (c->problem == NULL)
    return;

  g_assert_error (error, DBA_ERROR, DBA_ERROR_USAGE);
  dba_test_assert_holds (error->message, c->problem);
}

static void
test_follows_the_connection (Fixture *self, gconstpointer data)
{
  g_autoptr (DbaProfile) profile = dba_profile_new ("old", dba_core_get_database_id (self->guard));
  g_autoptr (DbaLessons) lessons = NULL;
  g_autoptr (DbaGuard) renamed = NULL;

  teach (self->guard, dba_lesson_new_term ("Sale", "An order"));
  g_assert_true (dba_lessons_set_documents (self->guard, self->folder, NULL));
  g_assert_true (dba_core_save_profile (self->core, NULL, profile, NULL));
  g_free (profile->name);
  profile->name = g_strdup ("new");
  g_assert_true (dba_core_save_profile (self->core, "old", profile, NULL));

  renamed = dba_core_open_database (self->core, "new", NULL, NULL);
  assert_knows (renamed, "[Sale=An order]");
  assert_knows (self->colleague, "");
  lessons = dba_lessons_load (renamed, NULL);
  g_assert_cmpstr (lessons->documents, ==, self->folder);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);

  g_test_add ("/lesson-files/awkward-texts", Fixture, NULL, set_up, test_awkward_texts_come_back,
              tear_down);
  g_test_add ("/lesson-files/export", Fixture, NULL, set_up, test_export_keeps_other_peoples_text,
              tear_down);
  g_test_add ("/lesson-files/connection", Fixture, NULL, set_up, test_follows_the_connection,
              tear_down);
  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *path = g_strconcat ("/lesson-files/by-hand/", cases[i].name, NULL);

      g_test_add (path, Fixture, &cases[i], set_up, test_edited_by_hand, tear_down);
    }

  return g_test_run ();
}
