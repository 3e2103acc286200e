/* A libFuzzer target for the text files that people write: skills, lessons, documents and .env. */

#include "app/dba-dotenv.h"
#include "app/dba-lesson-formats.h"
#include "db/dba-catalog-private.h"
#include "fuzz.h"
#include "knowledge/dba-extract.h"
#include "knowledge/dba-sections.h"
#include "knowledge/dba-skill.h"
#include "tools/files/dba-glob.h"

static char *
look_up (const char *name, gpointer user_data)
{
  return *name == 'A' ? g_strdup ("${A}") : NULL;
}

static void
check_dotenv (const char *text)
{
  g_autofree char *unset = NULL;

  g_ptr_array_unref (dba_dotenv_parse (text));
  check_text (dba_dotenv_expand (text, look_up, NULL, &unset));
}

static void
check_skill (const char *text)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaSkill) skill = dba_skill_parse (text, "folder", &error);

  check_outcome (skill != NULL, &error);
  if (skill != NULL)
    check_text (dba_skill_dup_instructions (skill, "one two"));
}

static void
check_lessons (const DbaLessonFormat *format, const char *text)
{
  g_autoptr (DbaCatalog) catalog = dba_catalog_new (&dba_dialect_sqlite);
  g_autoptr (GPtrArray) warnings = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GError) error = NULL;
  GString *out = g_string_new (NULL);
  DbaSyllabus syllabus = { 0 };

  for (guint i = 0; i < DBA_N_LESSON_KINDS; i++)
    syllabus.lessons[i] = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_lesson_unref);

  check_outcome (
      format->read (&(DbaLessonFile){ format->name, text, catalog, &syllabus, warnings }, &error),
      &error);
  format->write (out, &syllabus);
  check_text (g_string_free (out, FALSE));

  for (guint i = 0; i < DBA_N_LESSON_KINDS; i++)
    g_ptr_array_unref (syllabus.lessons[i]);
  g_free (syllabus.description);
}

static void
check_extracts (const char *text, gboolean is_markdown)
{
  g_autoptr (GPtrArray) extracts = dba_extracts_cut ("a.md", text, is_markdown);
  GString *out = g_string_new (NULL);

  for (guint i = 0; i < extracts->len; i++)
    dba_extract_append (out, extracts->pdata[i]);
  check_text (g_string_free (out, FALSE));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *valid = g_utf8_make_valid ((const char *) data, (gssize) size);
  g_autoptr (GString) text = g_string_new (valid);
  g_autoptr (GError) error = NULL;
  g_autoptr (GRegex) glob = dba_glob_compile (valid, &error);

  check_outcome (glob != NULL, &error);
  check_dotenv (valid);
  check_skill (valid);

  dba_sections_unify_line_ends (text);
  check_extracts (text->str, TRUE);
  check_extracts (text->str, FALSE);
  for (guint i = 0; i < DBA_N_LESSON_FORMATS; i++)
    check_lessons (&dba_lesson_formats[i], text->str);

  return 0;
}
