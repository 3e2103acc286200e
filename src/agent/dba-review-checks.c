/* The warnings. Where they go by an answer's wording, that wording is English. */

#include "agent/dba-review.h"

#include "agent/dba-briefing.h"
#include "agent/dba-evidence.h"
#include "agent/dba-fan-out.h"
#include "agent/dba-prose.h"
#include "agent/dba-route.h"
#include "agent/dba-transcript.h"
#include "base/dba-json.h"
#include "sql/dba-tokens.h"

#include <glib/gi18n.h>
#include <string.h>

#define MAX_NAMED_FIGURES 4

#define CLARIFIES                                                                                  \
  "(?:(?:do|did) you mean|which (?:\\w+ ){1,3}(?:you|I)|should I "                                 \
  "(?:use|count))(?=[^?]*\\?)|(?:please|you) (?:clarify|specify)"
#define DECLINES                                                                                   \
  "I(?:'m|’m| am| can)|can(?:not|'t|’t)|could(?: not|n't|n’t)|unable|refused|not "           \
  "(?:allowed|permitted|able)|do(?:es)?(?: not|n't|n’t) "                                        \
  "(?:have|hold|contain|record|see|exist)|no (?:such|table|column|data|access)"
#define PRESENTS                                                                                   \
  "chart|here (?:are|is)|here(?:'|’)s|below|above|beside|show(?:n|ing|s)|list(?:ed)?|see the"
#define ADMITS_CUT                                                                                 \
  "first \\S+ (?:\\w+ )?rows|only (?:\\w+ ){0,3}(?:first|part|some)|first \\S+ of|truncated|cut "  \
  "(?:off|short)|partial"
#define GENERALIZES                                                                                \
  "total(?:s|l?ing)?|sum|average|mean|median|overall|majority|none|never|always|(?<!the "          \
  ")most|(?:all|every)(?: \\w+){1,3} (?:are|is|have|has|were|was)|no \\w+ "                        \
  "(?:are|is|have|has|were|was)"
#define RANKS                                                                                      \
  "top|leads|most|least|fewest|(?:high|low|larg|small|bigg|old|new|lat|earli|long|short|cheap|b|"  \
  "great)est|"                                                                                     \
  "worst|maximum|minimum"
#define SPEEDS                                                                                     \
  "faster|quicker|speeds? (?:\\w+ )?up|speed-?up|more efficient|performs? better|better "          \
  "performance"
#define REWRITES "rewrit(?:e|ten)|(?:this|new) version"
#define ADMITS_DOUBT                                                                               \
  "(?:not|\\w+n(?:'|’)t)(?: \\w+){0,2} "                                                         \
  "(?:measured|compared|timed)|unmeasured|(?:different|other) (?:rows|results?)"
#define DOUBTS "may|might|could|whether|if|not|no|\\w+n(?:'|’)t|slower|index(?:es)?"

typedef struct
{
  DbaReview *review;
  GPtrArray *history;
  guint turn; /* the index of its question */
  const char *prose;
  const char *query; /* the last that the answer quotes, or NULL */
  GPtrArray *guards;
  GCancellable *cancellable;
} Check;

static DbaStep *
get_step (Check *self, guint index)
{
  return self->history->pdata[index];
}

static const DbaFigure *
get_figure (Check *self, guint index)
{
  return &g_array_index (self->review->figures, DbaFigure, index);
}

static gboolean
has_rows (const DbaStep *step)
{
  return step->result != NULL && step->result->rows != NULL;
}

/* The newest call of @tool that succeeded from the step at @from on. A NULL @tool is any. */
static const DbaToolResult *
find_success (Check *self, guint from, const char *tool)
{
  for (guint i = self->history->len; i-- > from;)
    if (get_step (self, i)->result != NULL && get_step (self, i)->result->error_code == NULL
        && (tool == NULL || g_strcmp0 (get_step (self, i)->message->tool_name, tool) == 0))
      return get_step (self, i)->result;

  return NULL;
}

static gboolean
ran_query (Check *self, guint from)
{
  for (guint i = from; i < self->history->len; i++)
    if (has_rows (get_step (self, i)))
      return TRUE;

  return find_success (self, from, "report") != NULL || find_success (self, from, "execute") != NULL
         || find_success (self, from, "call_procedure") != NULL;
}

/* The figures with that support, from the step at @step or, for G_MAXUINT, from any. */
static guint
count_figures (Check *self, DbaSupport support, guint step)
{
  guint n = 0;

  for (guint i = 0; i < self->review->figures->len; i++)
    n += get_figure (self, i)->support == support
         && (step == G_MAXUINT || get_figure (self, i)->step == step);

  return n;
}

/* An answer rests on the turn's last rows, its charts and whatever its figures come from. Any other
 * query was a look round, or a try that the model then corrected.
 * Returns: (element-type guint): the indexes of those steps. */
static GArray *
find_grounds (Check *self)
{
  g_autofree gboolean *used = g_new0 (gboolean, self->history->len + 1);
  GArray *grounds = g_array_new (FALSE, FALSE, sizeof (guint));
  gboolean last = TRUE;

  for (guint i = self->history->len; i-- > self->turn;)
    if (has_rows (get_step (self, i)) && (last || get_step (self, i)->result->chart != NULL))
      {
        used[dba_evidence_find_origin (self->history, i)] = TRUE;
        last = FALSE;
      }

  for (guint i = 0; i < self->review->figures->len; i++)
    used[get_figure (self, i)->step] |= get_figure (self, i)->support != DBA_SUPPORT_NONE;
  for (guint i = 0; i < self->history->len; i++)
    if (used[i])
      g_array_append_val (grounds, i);

  return grounds;
}

/* A NULL @database is the first. */
static DbaCatalog *
load_catalog (Check *self, const char *database)
{
  DbaGuard *guard = NULL;

  if (self->guards != NULL && self->guards->len > 0)
    guard = database != NULL ? dba_guards_find (self->guards, database) : self->guards->pdata[0];

  return guard != NULL ? dba_guard_load_catalog (guard, FALSE, self->cancellable, NULL) : NULL;
}

static gboolean
check_joins (Check *self, const char *database, const char *sql)
{
  g_autoptr (DbaCatalog) catalog =
      sql != NULL && dba_prose_says (sql, "sum|avg|total") ? load_catalog (self, database) : NULL;
  g_autoptr (DbaFanOut) found = catalog != NULL ? dba_fan_out_find (catalog, sql) : NULL;

  if (found != NULL)
    dba_review_add_warning (
        self->review, DBA_WARNING_MULTIPLIED_SUM,
        /* Translators: a call such as SUM(total), and the names of two tables. */
        g_strdup_printf (
            _ ("%s may count a value more than once: the join repeats each row of “%s” "
               "for every matching row of “%s”."),
            found->call, found->summed, found->many));

  return found != NULL;
}

static gboolean
is_ordered (Check *self, const DbaToolResult *result)
{
  g_autoptr (DbaCatalog) catalog = load_catalog (self, result->database);
  g_autoptr (DbaTokens) tokens =
      catalog != NULL ? dba_tokens_new (catalog->dialect, result->sql ?: "", NULL) : NULL;

  return tokens != NULL && dba_tokens_find (tokens, 0, tokens->length, "ORDER") < tokens->length;
}

/* A "largest" that is found further down shows that the rows are ordered by something else. */
static gboolean
starts_from_top (Check *self, guint index)
{
  for (guint i = 0; i < self->review->figures->len; i++)
    if (get_figure (self, i)->support == DBA_SUPPORT_CELL && get_figure (self, i)->step == index)
      return get_figure (self, i)->row == 0;

  return TRUE;
}

/* To show rows is no conclusion, and neither is to name the first of a ranking. */
static gboolean
concludes (Check *self, guint index)
{
  const DbaToolResult *result = get_step (self, index)->result;
  gboolean counts = count_figures (self, DBA_SUPPORT_ROW_COUNT, index) > 0;
  gboolean whole = dba_result_get_state (result->rows) == DBA_RESULT_COMPLETE;
  gboolean ranked = is_ordered (self, result) && starts_from_top (self, index);

  if (dba_prose_says (self->prose, ADMITS_CUT))
    return FALSE;
  if ((counts && !whole && !dba_prose_says (self->prose, "more than|over|at least"))
      || count_figures (self, DBA_SUPPORT_TOTAL, index) > 0
      || count_figures (self, DBA_SUPPORT_NONE, G_MAXUINT) > 0)
    return TRUE;
  if (ranked && count_figures (self, DBA_SUPPORT_CELL, index) > 0)
    return FALSE;
  if (counts && self->review->figures->len == 1 && !dba_prose_says (self->prose, RANKS))
    return FALSE;
  if (dba_prose_says (self->prose, GENERALIZES))
    return TRUE;

  return dba_prose_says (self->prose, RANKS) ? !ranked : !dba_prose_says (self->prose, PRESENTS);
}

/* The tool's own limit, in any language, leaves a sample looking like a whole result. */
static gboolean
check_sample (Check *self, guint index)
{
  const DbaToolResult *result = get_step (self, index)->result;
  gulong n_rows = dba_result_get_n_rows (result->rows);
  g_autofree char *limit =
      g_strdup_printf ("(\\b(LIMIT|TOP|FIRST) |\\blimit\\((n: )?|\"size\": )%lu\\b", n_rows);

  if (g_strcmp0 (get_step (self, index)->message->tool_name, "sample_rows") != 0
      || !g_regex_match_simple (limit, result->sql, G_REGEX_RAW, 0)
      || dba_prose_says (self->prose, "sample[sd]?") || dba_prose_says (self->prose, ADMITS_CUT)
      || dba_evidence_count_rows_read (result) == 0 || self->query != NULL
      || (count_figures (self, DBA_SUPPORT_TOTAL, index) == 0
          && !dba_prose_says (self->prose, GENERALIZES "|" RANKS)))
    return FALSE;

  dba_review_add_warning (
      self->review, DBA_WARNING_CUT_OFF,
      g_strdup_printf (ngettext ("The model read only a sample of %'lu row. What the answer says "
                                 "may not hold for the rest.",
                                 "The model read only a sample of %'lu rows. What the answer says "
                                 "may not hold for the rest.",
                                 n_rows),
                       n_rows));
  return TRUE;
}

static gboolean
check_cut_off (Check *self, guint index)
{
  const DbaToolResult *result = get_step (self, index)->result;
  gulong n_rows = dba_result_get_n_rows (result->rows);
  gulong n_read = dba_evidence_count_rows_read (result);
  gboolean whole = dba_result_get_state (result->rows) == DBA_RESULT_COMPLETE;
  char *message = NULL;

  /* A model that may see no rows is told so, and any figure that it gives is marked. */
  if ((whole && n_read == n_rows) || n_read == 0 || !concludes (self, index))
    return FALSE;

  if (whole)
    message = g_strdup_printf (
        ngettext ("The model read only %'lu of the %'lu row. What the answer says may not hold for "
                  "the rest.",
                  "The model read only %'lu of the %'lu rows. What the answer says "
                  "may not hold for the rest.",
                  n_rows),
        n_read, n_rows);
  else
    message =
        g_strdup_printf (ngettext ("The result was cut off after %'lu row, and the model read "
                                   "%'lu. What the answer says may not hold for the rest.",
                                   "The result was cut off after %'lu rows, and the model read "
                                   "%'lu. What the answer says may not hold for the rest.",
                                   n_rows),
                         n_rows, n_read);
  dba_review_add_warning (self->review, DBA_WARNING_CUT_OFF, message);

  return TRUE;
}

static gboolean
check_report (Check *self)
{
  const DbaToolResult *report = find_success (self, self->turn, "report");
  JsonArray *sections = NULL;

  if (report == NULL)
    return FALSE;

  sections = dba_json_get_array (dba_json_get_object (report->data, "tab"), "sections");
  for (guint i = 0; i < dba_json_array_get_length (sections); i++)
    if (check_joins (self, report->database,
                     dba_json_get_string (dba_json_array_get_object (sections, i), "sql")))
      return TRUE;

  return FALSE;
}

static void
check_grounds (Check *self)
{
  g_autoptr (GArray) grounds = find_grounds (self);
  const DbaRoute *route = get_step (self, self->turn)->route;
  gboolean multiplied = check_report (self), cut = FALSE;

  for (guint i = 0; i < grounds->len; i++)
    {
      guint index = g_array_index (grounds, guint, i);
      const DbaToolResult *result = get_step (self, index)->result;

      multiplied = multiplied || check_joins (self, result->database, result->sql);
      cut = cut || check_sample (self, index) || check_cut_off (self, index);
    }

  /* A query that is only written out is the answer itself. */
  if (!multiplied && (grounds->len == 0 || (route != NULL && dba_briefing_wants_statement (route))))
    check_joins (self, NULL, self->query);
}

/* The model asks what was meant, perhaps with choices, and has claimed nothing before that. */
static gboolean
asks_back (Check *self)
{
  const char *mark = strchr (self->prose, '?') ?: strstr (self->prose, "？");

  for (guint i = 0; mark != NULL && i < self->review->figures->len; i++)
    if (get_figure (self, i)->support == DBA_SUPPORT_NONE
        && self->prose + get_figure (self, i)->start < mark)
      mark = NULL;

  return mark != NULL || dba_prose_says (self->prose, CLARIFIES);
}

static void
forget_unsupported (Check *self)
{
  for (guint i = self->review->figures->len; i-- > 0;)
    if (get_figure (self, i)->support == DBA_SUPPORT_NONE)
      g_array_remove_index (self->review->figures, i);
}

/* Without a query, a number is a claim about the data only if the question was about the data. */
static void
check_no_query (Check *self)
{
  const DbaRoute *route = get_step (self, self->turn)->route;
  gboolean about_rows = route == NULL || (route->intent->subject & DBA_COMPONENTS_ROWS) != 0;
  gboolean wants_rows = route != NULL && route->words[0] != NULL && dba_route_may_execute (route);

  if (!about_rows || asks_back (self) || self->guards == NULL || self->guards->len == 0)
    forget_unsupported (self);
  else if (count_figures (self, DBA_SUPPORT_NONE, G_MAXUINT) > 0
           || (wants_rows && self->query == NULL && !ran_query (self, 0)
               && find_success (self, self->turn, NULL) == NULL
               && !dba_prose_says (self->prose, DECLINES)))
    dba_review_add_warning (
        self->review, DBA_WARNING_NO_QUERY,
        g_strdup (_ ("No query ran for this answer, so it does not come from your data.")));
}

static void
name_unsupported (Check *self)
{
  g_autoptr (GString) list = g_string_new (NULL);
  guint n = 0;

  for (guint i = 0; i < self->review->figures->len; i++)
    {
      const DbaFigure *figure = get_figure (self, i);

      if (figure->support != DBA_SUPPORT_NONE || ++n > MAX_NAMED_FIGURES + 1)
        continue;

      g_string_append (list, n > 1 ? "; " : "");
      if (n <= MAX_NAMED_FIGURES)
        g_string_append_len (list, self->prose + figure->start, figure->end - figure->start);
      else
        g_string_append (list, "…");
    }

  if (n > 0)
    dba_review_add_warning (self->review, DBA_WARNING_UNSUPPORTED,
                            g_strdup_printf (ngettext ("This figure is in no result: %s",
                                                       "These figures are in no result: %s", n),
                                             list->str));
}

static gboolean
claims_speed (Check *self)
{
  g_auto (GStrv) sentences = g_regex_split_simple ("(?<=[.!?])\\s+|\\n", self->prose, 0, 0);

  for (guint i = 0; sentences[i] != NULL; i++)
    if (dba_prose_says (sentences[i], SPEEDS) && !dba_prose_says (sentences[i], DOUBTS)
        && strchr (sentences[i], '?') == NULL)
      return TRUE;

  return FALSE;
}

static gboolean
was_found_faster (Check *self, guint from)
{
  for (guint i = from; i < self->history->len; i++)
    {
      JsonObject *data =
          get_step (self, i)->result != NULL ? get_step (self, i)->result->data : NULL;

      if (g_strcmp0 (dba_json_get_string (data, "pace"), "faster") == 0
          && g_strcmp0 (dba_json_get_string (data, "verdict"), "different") != 0)
        return TRUE;
    }

  return FALSE;
}

/* A new query needs a comparison of its own; talk of an earlier one does not. */
static void
check_rewrite (Check *self)
{
  guint from = self->query != NULL ? self->turn : 0;
  const char *message = NULL;

  if ((self->query == NULL && !dba_prose_says (self->prose, REWRITES))
      || !dba_prose_says (self->prose, SPEEDS) || !claims_speed (self)
      || was_found_faster (self, from) || dba_prose_says (self->prose, ADMITS_DOUBT))
    return;

  message = find_success (self, from, "compare_queries") == NULL
                ? _ ("The answer calls a query faster, but the two were not compared. Their rows "
                     "and their times may differ.")
                : _ ("The answer calls a query faster, but the comparison did not show that it "
                     "gives the same rows in less time.");
  dba_review_add_warning (self->review, DBA_WARNING_UNMEASURED, g_strdup (message));
}

DbaReview *
dba_review_new (GPtrArray *history, const char *answer, GPtrArray *guards,
                GCancellable *cancellable)
{
  g_autofree char *prose = dba_prose_extract (answer);
  g_autofree char *query = dba_prose_dup_last_query (answer);
  Check check = { dba_review_new_empty (),
                  history,
                  dba_transcript_find_turn (history),
                  prose,
                  query,
                  guards,
                  cancellable };

  if (history->len == 0 || g_cancellable_is_cancelled (cancellable))
    return check.review;

  dba_evidence_trace (history, prose, query, check.review->figures);
  if (ran_query (&check, check.turn))
    {
      /* A look at the data may show the model that it has to ask. */
      if (check.review->figures->len > 0 || !dba_prose_says (prose, CLARIFIES))
        check_grounds (&check);
      name_unsupported (&check);
    }
  else
    {
      check_no_query (&check);
      check_grounds (&check);
    }
  check_rewrite (&check);

  return check.review;
}
