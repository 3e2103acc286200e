#include "agent/dba-questions.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "knowledge/dba-lesson.h"

#include <glib/gi18n.h>
#include <string.h>

static void
question_free (gpointer data)
{
  DbaQuestion *self = data;

  g_free (self->id);
  g_free (self->database);
  g_free (self->text);
  g_strfreev (self->gold_sql);
  g_free (self);
}

static const char *
require_text (JsonObject *object, const char *name, GError **error)
{
  const char *text = dba_json_get_string (object, name);

  if (text != NULL && *text != '\0')
    return text;

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("“%s” is missing, or is not text"), name);
  return NULL;
}

static char *
dup_id (JsonObject *object, guint line)
{
  return g_strdup (dba_json_get_string (object, "id"))
             ?: g_strdup_printf ("%" G_GINT64_FORMAT, dba_json_get_int (object, "id", line));
}

static DbaQuestion *
parse_line (const char *text, guint line, GError **error)
{
  g_autoptr (JsonObject) object = dba_json_parse_object (text, -1, error);
  const char *question = object != NULL ? require_text (object, "question", error) : NULL;
  const char *gold_sql = question != NULL ? require_text (object, "gold_sql", error) : NULL;
  const char *evidence = dba_json_get_string (object, "evidence") ?: "";
  g_auto (GStrv) alternatives = dba_json_dup_strv (object, "gold_sql_alternatives");
  g_autoptr (GStrvBuilder) answers = g_strv_builder_new ();
  DbaQuestion *self = NULL;

  if (gold_sql == NULL)
    return NULL;

  g_strv_builder_add (answers, gold_sql);
  if (alternatives != NULL)
    g_strv_builder_addv (answers, (const char **) alternatives);

  self = g_new0 (DbaQuestion, 1);
  self->id = dup_id (object, line);
  self->database = g_strdup (dba_json_get_string (object, "db"));
  self->text = g_strchomp (g_strconcat (question, "\n\n", evidence, NULL));
  self->gold_sql = g_strv_builder_end (answers);
  self->line = line;
  self->plain = json_object_get_size (object) == 2;

  return self;
}

GPtrArray *
dba_questions_parse (const char *text, const char *file, GError **error)
{
  g_autoptr (GPtrArray) questions = g_ptr_array_new_with_free_func (question_free);
  g_auto (GStrv) lines = g_regex_split_simple ("\\r\\n?|\\n", text, G_REGEX_RAW, 0);
  g_autoptr (GError) cause = NULL;

  for (guint i = 0; lines[i] != NULL; i++)
    {
      DbaQuestion *question = NULL;

      if (*g_strstrip (lines[i]) == '\0')
        continue;
      if ((question = parse_line (lines[i], i + 1, &cause)) == NULL)
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s, line %u: %s"), file, i + 1,
                       cause->message);
          dba_error_set_hint (error, _ ("Each line is one JSON object, with “question” and "
                                        "“gold_sql”."));
          return NULL;
        }
      g_ptr_array_add (questions, question);
    }

  if (questions->len > 0)
    return g_steal_pointer (&questions);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("%s holds no questions"), file);
  return NULL;
}

GPtrArray *
dba_questions_from_examples (GPtrArray *examples)
{
  GPtrArray *questions = g_ptr_array_new_with_free_func (question_free);

  for (guint i = 0; i < examples->len; i++)
    {
      const DbaLesson *example = examples->pdata[i];
      DbaQuestion *question = g_new0 (DbaQuestion, 1);

      question->id = g_strdup_printf ("%u", i + 1);
      question->text = g_strdup (example->subject);
      question->gold_sql = g_strdupv ((char *[]){ example->text, NULL });
      g_ptr_array_add (questions, question);
    }

  return questions;
}

void
dba_questions_append (GString *out, const char *question, const char *gold_sql)
{
  dba_json_append_string (g_string_append (out, "{\"question\": "), question, -1);
  dba_json_append_string (g_string_append (out, ", \"gold_sql\": "), gold_sql, -1);
  g_string_append (out, "}\n");
}

typedef struct
{
  guint64 draw;
  guint index;
} Lot;

static int
compare_draws (gconstpointer a, gconstpointer b)
{
  guint64 first = ((const Lot *) a)->draw;
  guint64 second = ((const Lot *) b)->draw;

  return (first > second) - (first < second);
}

/* A digest, unlike a generator, draws the same lots in every version of every library. */
void
dba_questions_sample (GPtrArray *questions, guint size, const char *seed)
{
  g_autoptr (GArray) lots = g_array_new (FALSE, FALSE, sizeof (Lot));
  g_autofree gboolean *drawn = g_new0 (gboolean, questions->len);

  for (guint i = 0; i < questions->len; i++)
    {
      g_autofree char *key =
          g_strconcat (seed, ":", ((DbaQuestion *) questions->pdata[i])->id, NULL);
      g_autofree char *digest = g_compute_checksum_for_string (G_CHECKSUM_SHA256, key, -1);
      Lot lot = { .index = i };

      digest[16] = '\0';
      lot.draw = g_ascii_strtoull (digest, NULL, 16);
      g_array_append_val (lots, lot);
    }

  g_array_sort (lots, compare_draws);
  for (guint i = 0; i < MIN (size, lots->len); i++)
    drawn[g_array_index (lots, Lot, i).index] = TRUE;
  for (guint i = questions->len; i-- > 0;)
    if (!drawn[i])
      g_ptr_array_remove_index (questions, i);
}
