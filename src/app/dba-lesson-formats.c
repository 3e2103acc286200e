#include "app/dba-lesson-formats.h"

#include "agent/dba-questions.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "knowledge/dba-sections.h"
#include "sql/dba-lexer.h"
#include "sql/dba-quote.h"

#include <glib/gi18n.h>

#define MAX_DESCRIPTION_CHARS 20000
#define MAX_LESSONS 50000

/* Names are quoted in one way for every engine. This dialect reads all the ways. */
#define NAMES DBA_DIALECT_ANY_NAMES

static gboolean
refuse (const DbaLessonFile *file, guint line, const char *problem, const char *hint,
        GError **error)
{
  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s, line %u: %s"), file->name, line, problem);
  if (hint != NULL)
    dba_error_set_hint (error, "%s", hint);

  return FALSE;
}

static gboolean
is_blank (const char *text)
{
  return text[strspn (text, " \t\n")] == '\0';
}

/* Takes @lesson. @lines maps the file's lessons so far to where they are. */
static gboolean
add_lesson (DbaLessonFile *file, GHashTable *lines, guint line, DbaLesson *lesson, GError **error)
{
  GPtrArray *lessons = file->syllabus->lessons[lesson->kind];
  g_autoptr (DbaLesson) owned = lesson;
  g_autoptr (GError) cause = NULL;
  g_autofree char *problem = NULL;
  gpointer first = NULL;
  gpointer first_line = NULL;

  if (!dba_lesson_check (lesson, &cause))
    problem = g_strdup (cause->message);
  else if (lessons->len == MAX_LESSONS)
    problem = g_strdup_printf (_ ("A file may hold %'d entries"), MAX_LESSONS);
  else if (!g_hash_table_lookup_extended (lines, lesson, &first, &first_line))
    {
      g_hash_table_insert (lines, lesson, GUINT_TO_POINTER (line));
      g_ptr_array_add (lessons, g_steal_pointer (&owned));
    }
  else if (!g_str_equal (((DbaLesson *) first)->text, lesson->text))
    problem = g_strdup_printf (_ ("Line %u says something else of the same subject"),
                               GPOINTER_TO_UINT (first_line));

  return problem == NULL || refuse (file, line, problem, NULL, error);
}

static gboolean
check_lacks (const DbaLessonFile *file, const char *pattern, const char *problem, GError **error)
{
  g_autoptr (GRegex) regex = g_regex_new (pattern, G_REGEX_MULTILINE, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  int start = 0;

  if (!g_regex_match (regex, file->text, 0, &match))
    return TRUE;

  g_match_info_fetch_pos (match, 0, &start, NULL);
  return refuse (file, dba_text_get_line (file->text, file->text + start), problem, NULL, error);
}

static gboolean
check_is_merged (const DbaLessonFile *file, GError **error)
{
  return check_lacks (file, DBA_SECTIONS_CONFLICT, _ ("This is a merge conflict"), error);
}

/* It refuses the slips that would run two entries into one. */
static GPtrArray *
split_entries (const DbaLessonFile *file, GError **error)
{
  g_autoptr (GPtrArray) sections = dba_sections_split (file->text);
  const DbaSection *last = sections->pdata[sections->len - 1];

  if (!check_is_merged (file, error)
      || !check_lacks (file, DBA_SECTIONS_CRAMPED_HEADING,
                       _ ("A heading needs a space after its #"), error))
    return NULL;
  if (dba_sections_is_one_body (last->body))
    return g_steal_pointer (&sections);

  refuse (file, last->line, _ ("A code block or comment of this entry is never closed"), NULL,
          error);
  return NULL;
}

static gboolean
write_description (GString *out, const DbaSyllabus *syllabus)
{
  if (syllabus->description != NULL)
    g_string_append_printf (out, "%s\n", syllabus->description);

  return syllabus->description != NULL;
}

static gboolean
read_description (DbaLessonFile *file, GError **error)
{
  g_autofree char *problem = g_strdup_printf (
      _ ("The description is over the limit of %'d characters"), MAX_DESCRIPTION_CHARS);

  if (!check_is_merged (file, error))
    return FALSE;
  if (g_utf8_strlen (file->text, -1) > MAX_DESCRIPTION_CHARS)
    return refuse (file, 1, problem, _ ("Long texts belong in the folder of documents."), error);
  if (!is_blank (file->text))
    file->syllabus->description = g_strstrip (g_strdup (file->text));

  return TRUE;
}

/* Above the first entry there is only a title. Anything else would be dropped unseen. */
static gboolean
check_frame (DbaLessonFile *file, const DbaSection *section, int deepest, const char *hint,
             GError **error)
{
  const char *start = section->body + strspn (section->body, " \t\n");

  if (section->level > deepest)
    return refuse (file, section->line, _ ("This heading is too deep"), hint, error);
  if (section->level < 2 && *start != '\0')
    return refuse (file, section->body_line + dba_text_get_line (section->body, start) - 1,
                   _ ("This text belongs to no entry"), hint, error);

  return TRUE;
}

/* A title other than ours, or one between the entries, is the person's own. */
static void
note_title (DbaLessonFile *file, const DbaSection *section, const char *ours)
{
  file->partial |= section->level == 1 && !g_str_equal (section->heading, ours);
}

static gboolean
write_glossary (GString *out, const DbaSyllabus *syllabus)
{
  GPtrArray *terms = syllabus->lessons[DBA_LESSON_TERM];

  dba_sections_append (out, 1, "Glossary", "");
  for (guint i = 0; i < terms->len; i++)
    {
      const DbaLesson *term = terms->pdata[i];

      dba_sections_append (out, 2, term->subject, term->text);
    }

  return terms->len > 0;
}

static gboolean
read_glossary (DbaLessonFile *file, GError **error)
{
  g_autoptr (GPtrArray) sections = split_entries (file, error);
  g_autoptr (GHashTable) lines = g_hash_table_new (dba_lesson_hash, dba_lesson_equal);

  for (guint i = 0; sections != NULL && i < sections->len; i++)
    {
      const DbaSection *section = sections->pdata[i];
      g_autofree char *text = dba_section_dup_text (section);

      note_title (file, section, "Glossary");
      if (!check_frame (file, section, 2, _ ("An entry is a line “## Term” and then its meaning."),
                        error)
          || (section->level == 2
              && !add_lesson (file, lines, section->line,
                              dba_lesson_new_term (section->heading, text), error)))
        return FALSE;
    }

  return sections != NULL;
}

/* The notes come in order, each table's own before its columns'. */
static gboolean
write_notes (GString *out, const DbaSyllabus *syllabus)
{
  GPtrArray *notes = syllabus->lessons[DBA_LESSON_NOTE];
  g_autofree char *last = NULL;

  dba_sections_append (out, 1, "Notes", "");
  for (guint i = 0; i < notes->len; i++)
    {
      const DbaLesson *note = notes->pdata[i];
      char *table = dba_sql_quote_table (NAMES, *note->schema ? note->schema : NULL, note->subject);
      g_autofree char *column = *note->column ? dba_sql_quote_name (NAMES, note->column) : NULL;

      if (g_strcmp0 (table, last) != 0)
        dba_sections_append (out, 2, table, column == NULL ? note->text : "");
      if (column != NULL)
        dba_sections_append (out, 3, column, note->text);
      g_free (last);
      last = table;
    }

  return notes->len > 0;
}

/* The last part of "a" or "a.b", and in @first the other or NULL. Anything else is one name. */
static char *
split_name (const char *written, char **first)
{
  g_autoptr (GArray) array = dba_lexer_tokenize (NAMES, written, -1);
  const DbaToken *tokens = (const DbaToken *) array->data;

  if (array->len == 1 && dba_token_is_name (&tokens[0]))
    return dba_token_dup_name (&tokens[0], NAMES);
  if (first == NULL || array->len != 3 || !dba_token_is_name (&tokens[0])
      || !dba_token_is (&tokens[1], ".") || !dba_token_is_name (&tokens[2]))
    return g_strdup (written);

  *first = dba_token_dup_name (&tokens[0], NAMES);
  return dba_token_dup_name (&tokens[2], NAMES);
}

/* A note on what this database lacks is kept, as it may be a migration behind its neighbours. */
static DbaLesson *
new_note (DbaLessonFile *file, const char *heading, const DbaSection *section, const char *text)
{
  g_autofree char *schema = NULL;
  g_autofree char *name = split_name (heading, &schema);
  g_autofree char *column = section->level == 3 ? split_name (section->heading, NULL) : NULL;
  const DbaTable *table = dba_catalog_get_table (file->catalog, schema, name)
                              ?: dba_catalog_find_table (file->catalog, heading, NULL);
  const DbaTableColumn *found = table && column ? dba_table_get_column (table, column) : NULL;
  DbaLesson *note =
      table != NULL ? dba_lesson_new_note (file->catalog, table, found ? found->name : column, text)
                    : dba_lesson_new (DBA_LESSON_NOTE, schema, name, column, text);
  g_autofree char *title = dba_lesson_dup_title (note);

  if (table == NULL || (column != NULL && found == NULL))
    g_ptr_array_add (file->warnings, g_strdup_printf (_ ("%s, line %u: The database has no “%s”"),
                                                      file->name, section->line, title));

  return note;
}

static gboolean
read_notes (DbaLessonFile *file, GError **error)
{
  const char *hint = _ ("A note follows a line “## table”, or a line “### column” below that.");
  g_autoptr (GPtrArray) sections = split_entries (file, error);
  g_autoptr (GHashTable) lines = g_hash_table_new (dba_lesson_hash, dba_lesson_equal);
  const char *table = NULL;

  for (guint i = 0; sections != NULL && i < sections->len; i++)
    {
      const DbaSection *section = sections->pdata[i];
      g_autofree char *text = dba_section_dup_text (section);

      note_title (file, section, "Notes");
      if (section->level < 3)
        table = section->level == 2 ? section->heading : NULL;
      if (!check_frame (file, section, 3, hint, error))
        return FALSE;
      if (*text == '\0')
        continue;
      if (table == NULL)
        return refuse (file, section->line, _ ("This column belongs to no table"), hint, error);
      if (!add_lesson (file, lines, section->line, new_note (file, table, section, text), error))
        return FALSE;
    }

  return sections != NULL;
}

static gboolean
write_examples (GString *out, const DbaSyllabus *syllabus)
{
  GPtrArray *examples = syllabus->lessons[DBA_LESSON_EXAMPLE];

  for (guint i = 0; i < examples->len; i++)
    {
      const DbaLesson *example = examples->pdata[i];

      dba_questions_append (out, example->subject, example->text);
    }

  return examples->len > 0;
}

static gboolean
read_examples (DbaLessonFile *file, GError **error)
{
  g_autoptr (GHashTable) lines = g_hash_table_new (dba_lesson_hash, dba_lesson_equal);
  g_autoptr (GPtrArray) questions = is_blank (file->text)
                                        ? g_ptr_array_new ()
                                        : dba_questions_parse (file->text, file->name, error);

  for (guint i = 0; questions != NULL && i < questions->len; i++)
    {
      const DbaQuestion *question = questions->pdata[i];

      file->partial |= !question->plain;
      if (!add_lesson (file, lines, question->line,
                       dba_lesson_new_example (question->text, question->gold_sql[0]), error))
        return FALSE;
    }

  return questions != NULL;
}

const DbaLessonFormat dba_lesson_formats[DBA_N_LESSON_FORMATS] = {
  { "description.md", write_description, read_description },
  { "glossary.md", write_glossary, read_glossary },
  { "notes.md", write_notes, read_notes },
  { "examples.jsonl", write_examples, read_examples },
};
