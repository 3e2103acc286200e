#include "app/dba-plan-file.h"

#include "app/dba-text.h"
#include "base/dba-error.h"
#include "base/dba-json.h"
#include "db/dba-plan-build.h"
#include "db/dba-planner.h"
#include "engines/dba-engines.h"

#include <glib/gi18n.h>

/* A file with more objects than this before any plan is data of another kind. */
#define MAX_OTHER_OBJECTS 100

/* A web page indents with these. */
#define NO_BREAK_SPACE "\xc2\xa0"

/* What psql and the mysql client draw round a cell. No line of JSON starts or ends with one. */
static const char *const borders[] = { " ", "\t", NO_BREAK_SPACE, "+", "|", "↵", "│", "║" };

static gsize
measure_border (const char *start, const char *end, gboolean at_end)
{
  for (gsize i = 0; i < G_N_ELEMENTS (borders); i++)
    {
      gsize length = strlen (borders[i]);

      if ((gsize) (end - start) >= length
          && memcmp (at_end ? end - length : start, borders[i], length) == 0)
        return length;
    }

  return 0;
}

/* Lines keep their places and their indentation, so that a complaint can name the right one. */
static GString *
strip_borders (const char *text)
{
  GString *out = g_string_sized_new (strlen (text));

  while (*text != '\0')
    {
      const char *next = text + strcspn (text, "\r\n");
      const char *end = next;
      const char *first = text + strspn (text, " ");
      gsize length = 0;

      while ((length = measure_border (text, end, TRUE)) > 0)
        end -= length;
      if (first < end && *first != '\t' && (length = measure_border (first, end, FALSE)) > 0)
        text = first + length;

      for (; text < end && (*text == ' ' || strncmp (text, NO_BREAK_SPACE, 2) == 0);
           text = g_utf8_next_char (text))
        g_string_append_c (out, ' ');

      g_string_append_c (g_string_append_len (out, text, end - text), '\n');
      text = next + (*next != '\0') + (next[0] == '\r' && next[1] == '\n');
    }

  return out;
}

static const char *
skip_space (const char *at)
{
  return at + strspn (at, " \t\n");
}

/* The next brace that a quoted name follows. */
static const char *
find_object (const char *at)
{
  while ((at = strchr (at, '{')) != NULL && *skip_space (at + 1) != '"')
    at++;

  return at;
}

static const DbaEngine *
find_engine (JsonObject *document)
{
  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    {
      const char *member = (*engine)->planner != NULL ? (*engine)->planner->json_member : NULL;

      if (member != NULL && json_object_has_member (document, member))
        return *engine;
    }

  return NULL;
}

static gboolean
is_plan (JsonObject *document)
{
  return find_engine (document) != NULL
         || (json_object_has_member (document, "nodes")
             && json_object_has_member (document, "findings"));
}

static DbaPlan *
read_document (JsonObject *document, const char *text, GError **error)
{
  const DbaEngine *engine = find_engine (document);
  DbaPlan *plan = NULL;

  if (engine == NULL)
    return dba_plan_from_json (document, error);
  if ((plan = engine->planner->read_json (document, text, error)) == NULL)
    return NULL;

  dba_plan_name_tables (plan, engine->dialect, NULL);
  dba_plan_review (plan);
  return plan;
}

static void
refuse (const char *text, GError **error)
{
  const char *message = _ ("There is no query plan in this text");

  if (*skip_space (text) == '\0')
    message = _ ("There is no query plan: the text is empty");
  else if (strstr (text, "(cost=") != NULL || strstr (text, "(actual ") != NULL
           || strstr (text, "Node Type:") != NULL || strstr (text, "<Node-Type>") != NULL
           || (strstr (text, "QUERY PLAN") != NULL && strchr (text, '{') == NULL))
    message = _ ("This plan is in a text format, and only plans in JSON can be opened");

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_FAILED, message);
  dba_error_set_hint (error, _ ("On PostgreSQL, save what EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) "
                                "prints; on MySQL or MariaDB, EXPLAIN FORMAT=JSON. Or connect, and "
                                "explain the statement here."));
}

/* With the line feeds that came before it, so that the parser counts lines as the file does. */
static void
explain_failure (const char *text, const char *start, const char *end, GError **error)
{
  g_autofree char *above = g_strnfill (dba_text_get_line (text, start) - 1, '\n');
  g_autoptr (GString) placed = g_string_append_len (g_string_new (above), start, end - start);
  g_autoptr (JsonObject) none = dba_json_parse_object (placed->str, placed->len, error);

  g_assert (none == NULL);
}

/* PostgreSQL puts its plan in a list of one, which the raw text keeps. */
static char *
dup_raw (const char *text, const char *start, const char *end)
{
  const char *before = start;

  while (before > text && g_ascii_isspace (before[-1]))
    before--;
  if (before > text && before[-1] == '[' && *skip_space (end) == ']')
    return g_strndup (before - 1, skip_space (end) + 2 - before);

  return g_strndup (start, end - start);
}

/* The text may hold other objects before the plan, such as a literal in the statement. */
static DbaPlan *
find_plan (const char *text, GError **error)
{
  g_autoptr (DbaPlan) plan = NULL;
  const char *end = NULL;
  guint n_objects = 0;

  for (const char *start = find_object (text); start != NULL && n_objects++ <= MAX_OTHER_OBJECTS;
       start = find_object (end))
    {
      g_autofree char *part = NULL;
      g_autoptr (JsonObject) document = NULL;

      if ((end = start + dba_json_measure_object (start)) == start)
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
                       _ ("The plan is cut short: the JSON that starts on line %u never ends"),
                       dba_text_get_line (text, start));
          dba_error_set_hint (error, _ ("Copy or save the whole of it."));
          return NULL;
        }

      part = g_strndup (start, end - start);
      if ((document = dba_json_parse_object (part, -1, NULL)) == NULL)
        {
          explain_failure (text, start, end, error);
          return NULL;
        }
      if (!is_plan (document))
        continue;

      if (plan != NULL)
        {
          g_set_error (error, DBA_ERROR, DBA_ERROR_FAILED,
                       _ ("There is more than one plan: the second starts on line %u"),
                       dba_text_get_line (text, start));
          dba_error_set_hint (error, _ ("Open them one at a time."));
          return NULL;
        }
      if ((plan = read_document (document, part, error)) == NULL)
        return NULL;
      if (find_engine (document) != NULL)
        plan->raw = dup_raw (text, start, end);
    }

  if (plan == NULL)
    refuse (text, error);
  return g_steal_pointer (&plan);
}

DbaPlan *
dba_plan_parse (const char *text, GError **error)
{
  g_autoptr (GString) clean = NULL;
  const char *first = NULL;

  if (strnlen (text, DBA_PLAN_MAX_BYTES + 1) > DBA_PLAN_MAX_BYTES)
    {
      g_autofree char *limit = g_format_size (DBA_PLAN_MAX_BYTES);

      g_set_error (error, DBA_ERROR, DBA_ERROR_USAGE, _ ("The plan is larger than the limit of %s"),
                   limit);
      return NULL;
    }

  /* A cell that is copied from a grid, or saved as CSV, has each of its quotes doubled. */
  clean = strip_borders (text);
  first = find_object (clean->str);
  if (first != NULL && g_str_has_prefix (skip_space (first + 1), "\"\""))
    {
      gsize length = 0;

      for (const char *at = clean->str; *at != '\0'; at++)
        {
          at += at[0] == '"' && at[1] == '"';
          clean->str[length++] = *at;
        }
      g_string_truncate (clean, length);
    }

  for (const DbaEngine *const *engine = dba_engines_get_all (); *engine != NULL; engine++)
    {
      const DbaPlanner *planner = (*engine)->planner;
      g_autofree char *mended = NULL;

      if (planner != NULL && planner->mend_json != NULL
          && strstr (clean->str, planner->json_member) != NULL)
        g_string_assign (clean, mended = planner->mend_json (clean->str));
    }

  return find_plan (clean->str, error);
}

DbaPlan *
dba_plan_load (GFile *file, GCancellable *cancellable, GError **error)
{
  g_autofree char *name = g_file_get_parse_name (file);
  g_autoptr (GFileInputStream) stream = g_file_read (file, cancellable, error);
  g_autofree char *text = NULL;

  if (stream != NULL)
    text = dba_text_read_stream (G_INPUT_STREAM (stream), name, DBA_PLAN_MAX_BYTES, cancellable,
                                 error);

  return text != NULL ? dba_plan_parse (text, error) : NULL;
}

char *
dba_plan_export (const DbaPlan *plan)
{
  const char *raw = skip_space (plan->raw ?: "");
  g_autoptr (JsonObject) object = NULL;

  if (*raw == '{' || *raw == '[')
    return g_strdup (plan->raw);

  object = dba_plan_to_json (plan);
  return dba_json_object_to_string (object);
}
