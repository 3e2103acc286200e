/* dbagent eval: scores a model on questions whose answers are known. */

#include "cli/dba-cli.h"

#include "agent/dba-score.h"
#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-json.h"
#include "cli/dba-output.h"
#include "cli/dba-terminal.h"
#include "knowledge/dba-lessons.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_FILE_BYTES 50000000

typedef struct
{
  DbaCli *cli;
  DbaCandidate candidate;
  GPtrArray *questions; /* of DbaQuestion */
  GHashTable *guards;   /* by the questions' names for them; "" without --databases */
  GPtrArray *trials;    /* of DbaTrial, one for each question so far */
  DbaScore score;
} Exam;

static gboolean
take_sample (GPtrArray *questions, DbaOptions *options, GError **error)
{
  const char *written = dba_options_get (options, "sample");
  guint64 size = questions->len;

  if (written != NULL && !g_ascii_string_to_unsigned (written, 10, 1, G_MAXUINT, &size, NULL))
    return dba_fail_usage (error, _ ("--sample takes a number of questions, 1 or more"));

  dba_questions_sample (questions, size, dba_options_get (options, "seed") ?: "1");
  return TRUE;
}

static GPtrArray *
read_file (DbaCli *cli, GError **error)
{
  const char *path = cli->operands[0];
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInputStream) stream = g_file_read (file, cli->cancellable, error);
  g_autofree char *text = stream != NULL
                              ? dba_text_read_stream (G_INPUT_STREAM (stream), path, MAX_FILE_BYTES,
                                                      cli->cancellable, error)
                              : NULL;

  return text != NULL ? dba_questions_parse (text, path, error) : NULL;
}

static DbaGuard *
open_database (DbaCli *cli, const DbaQuestion *question, GError **error)
{
  const char *folder = dba_options_get (cli->options, "databases");
  g_autoptr (GPtrArray) guards = NULL;
  g_autofree char *name = NULL;
  g_autofree char *path = NULL;

  if (folder == NULL)
    {
      guards = dba_cli_open_databases (cli, NULL, error);
      return guards != NULL ? g_object_ref (guards->pdata[0]) : NULL;
    }

  if (question->database == NULL || strchr (question->database, '/') != NULL)
    {
      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE,
                   _ ("Question %s needs a “db” that names a file in %s"), question->id, folder);
      return NULL;
    }

  name = g_strconcat (folder, "/", question->database, ".sqlite", NULL);
  path = g_canonicalize_filename (name, NULL);
  return dba_core_open_database (cli->core, path, cli->cancellable, error);
}

/* Returns: (transfer none) */
static DbaGuard *
get_database (Exam *self, const DbaQuestion *question, GError **error)
{
  const char *key = dba_options_has (self->cli->options, "databases") ? question->database : NULL;
  DbaGuard *guard = g_hash_table_lookup (self->guards, key ?: "");

  if (guard == NULL && (guard = open_database (self->cli, question, error)) != NULL)
    g_hash_table_insert (self->guards, g_strdup (key ?: ""), guard);

  return guard;
}

static GPtrArray *
read_examples (Exam *self, GError **error)
{
  g_autoptr (DbaLessons) lessons = NULL;
  DbaGuard *guard = NULL;

  if (dba_options_has (self->cli->options, "databases"))
    {
      g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                           _ ("--databases needs a file of questions"));
      return NULL;
    }
  if ((guard = get_database (self, &(DbaQuestion){ 0 }, error)) == NULL
      || (lessons = dba_lessons_load (guard, error)) == NULL)
    return NULL;
  if (lessons->of_kind[DBA_LESSON_EXAMPLE]->len > 0)
    return dba_questions_from_examples (lessons->of_kind[DBA_LESSON_EXAMPLE]);

  g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("No examples are saved for “%s”"),
               dba_guard_get_name (guard));
  dba_error_set_hint (error, _ ("Mark some answers as right in the window, or name a file of "
                                "questions."));
  return NULL;
}

static GPtrArray *
read_questions (Exam *self, GError **error)
{
  g_autoptr (GPtrArray) questions =
      self->cli->operands[0] != NULL ? read_file (self->cli, error) : read_examples (self, error);

  return questions != NULL && take_sample (questions, self->cli->options, error)
             ? g_steal_pointer (&questions)
             : NULL;
}

/* Takes @trial. */
static void
add_trial (Exam *self, const DbaQuestion *question, DbaTrial *trial)
{
  g_ptr_array_add (self->trials, trial);

  /* Translators: such as "[7/100] q17: wrong, 2.5 s; 5 right so far". */
  dba_terminal_note (_ ("[%u/%u] %s: %s, %.1f s; %u right so far"), self->trials->len,
                     self->questions->len, question->id, dba_outcome_get_name (trial->outcome),
                     trial->elapsed_us / 1e6, self->score.n_right);
}

static gboolean
sit (Exam *self, GError **error)
{
  /* A missing database should not come to light hours into the run. */
  for (guint i = 0; i < self->questions->len; i++)
    if (get_database (self, self->questions->pdata[i], error) == NULL)
      return FALSE;

  for (guint i = 0; i < self->questions->len; i++)
    {
      const DbaQuestion *question = self->questions->pdata[i];
      DbaTrial *trial =
          dba_score_take (&self->score, &self->candidate, get_database (self, question, NULL),
                          question, self->cli->cancellable, error);

      if (trial == NULL)
        return FALSE;

      add_trial (self, question, trial);
      if (!dba_score_check_replies (&self->score, self->questions->len, trial, error))
        return FALSE;
    }

  return TRUE;
}

static void
add_costs (JsonObject *object, const DbaUsage *usage, gint64 elapsed_us)
{
  JsonObject *counts = dba_json_add_object (object, "usage");

  json_object_set_null_member (counts, "input_tokens");
  json_object_set_null_member (counts, "output_tokens");
  json_object_set_null_member (counts, "cost");
  if (usage->input_tokens > 0)
    json_object_set_int_member (counts, "input_tokens", usage->input_tokens);
  if (usage->output_tokens > 0)
    json_object_set_int_member (counts, "output_tokens", usage->output_tokens);
  if (usage->cost >= 0)
    json_object_set_double_member (counts, "cost", usage->cost);
  json_object_set_int_member (object, "time_ms", elapsed_us / 1000);
}

static gboolean
print_json (Exam *self, GError **error)
{
  g_autoptr (JsonObject) report = json_object_new ();
  JsonArray *results = NULL;

  json_object_set_string_member (report, "model",
                                 dba_model_get_config (self->candidate.model)->model);
  json_object_set_boolean_member (report, "baseline", self->candidate.baseline);
  json_object_set_int_member (report, "questions", self->questions->len);
  json_object_set_int_member (report, "scored", self->score.n_scored);
  json_object_set_int_member (report, "right", self->score.n_right);
  add_costs (report, &self->score.usage, self->score.elapsed_us);

  results = dba_json_add_array (report, "results");
  for (guint i = 0; i < self->trials->len; i++)
    {
      const DbaQuestion *question = self->questions->pdata[i];
      const DbaTrial *trial = self->trials->pdata[i];
      JsonObject *result = dba_json_array_add_object (results);

      json_object_set_string_member (result, "id", question->id);
      json_object_set_string_member (result, "question", question->text);
      json_object_set_string_member (result, "outcome", dba_outcome_get_name (trial->outcome));
      json_object_set_string_member (result, "sql", trial->sql);
      json_object_set_string_member (result, "problem", trial->problem);
      add_costs (result, &trial->usage, trial->elapsed_us);
    }

  return dba_output_print_json (report, error);
}

static gboolean
print_list (Exam *self, GError **error)
{
  /* A saved example has no id that a person would know it by. */
  g_autoptr (DbaResult) list =
      dba_output_new_list (self->cli->operands[0] != NULL ? "id outcome sql problem"
                                                          : "id outcome sql problem question");

  for (guint i = 0; i < self->trials->len; i++)
    {
      const DbaQuestion *question = self->questions->pdata[i];
      const DbaTrial *trial = self->trials->pdata[i];

      dba_output_add_item (list, question->id, dba_outcome_get_name (trial->outcome), trial->sql,
                           trial->problem, question->text);
    }

  return dba_output_print_list (list, self->cli->options, error);
}

static void
say_score (Exam *self)
{
  dba_terminal_say (
      _ ("%u of %u right (%.1f%%), in %.0f s"), self->score.n_right, self->score.n_scored,
      100.0 * self->score.n_right / MAX (self->score.n_scored, 1), self->score.elapsed_us / 1e6);
  if (self->score.usage.input_tokens > 0)
    dba_terminal_say (_ ("Tokens read: %ld. Tokens written: %ld."),
                      (long) self->score.usage.input_tokens,
                      (long) self->score.usage.output_tokens);
}

gboolean
dba_cli_run_eval (DbaCli *self, GError **error)
{
  const char *format = dba_output_get_format (self->options, error);
  g_autoptr (GHashTable) guards =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_object_unref);
  g_autoptr (GPtrArray) trials = g_ptr_array_new_with_free_func ((GDestroyNotify) dba_trial_free);
  Exam exam = { self,
                { .baseline = dba_options_has (self->options, "baseline") },
                .guards = guards,
                .trials = trials };
  g_autoptr (GPtrArray) questions = format != NULL ? read_questions (&exam, error) : NULL;
  g_autoptr (DbaModel) model =
      questions != NULL ? dba_core_open_model (self->core, NULL, NULL, self->cancellable, error)
                        : NULL;
  gboolean finished = FALSE;

  if (model == NULL)
    return FALSE;

  exam.questions = questions;
  exam.candidate.model = model;
  dba_model_set_greedy (model);
  dba_core_get_limits (self->core, &exam.candidate.limits);
  finished = sit (&exam, error);
  if (trials->len == 0)
    return finished;

  /* A run that was cut short still reports the questions that it got through. */
  finished &=
      (g_str_equal (format, "json") ? print_json : print_list) (&exam, finished ? error : NULL);
  say_score (&exam);

  return finished;
}
