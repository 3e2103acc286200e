/* Only rows that the model read count as evidence. Among a hundred thousand others, some cell would
 * equal any figure by chance. */

#include "agent/dba-evidence.h"

#include "agent/dba-numerals.h"
#include "agent/dba-transcript.h"

#include <math.h>
#include <string.h>

#define MAX_STEPS 200
#define MAX_FIGURES 500
#define MAX_RIVALS 200
#define MAX_LABEL_BYTES 80

/* Of the values that fit a figure, the one that costs least supports it. */
enum
{
  COST_ROW_COUNT = 45,
  COST_UNLABELLED = 50, /* a cell whose row is named nearby costs the distance to that name */
  COST_IDENTIFIER = 60,
  COST_GIVEN = 150,
  COST_TOTAL = 160,
  COST_ROUNDED = 200,
  COST_EARLIER_TURN = 400,
  COST_MENTIONED = 1000,
};

typedef struct
{
  double magnitude;
  gboolean negative;
  gboolean exact_only;
  gboolean prescaled; /* its column is in thousands or millions already */
  guint cost;
  DbaFigure place;   /* DBA_SUPPORT_NONE for a number that was given or mentioned */
  GPtrArray *labels; /* the texts of its row, or NULL */
} Value;

typedef struct
{
  GArray *values;    /* by magnitude, once all are in */
  GPtrArray *labels; /* owns those of the values */
  GString *names;    /* the questions and the rows, where "iPhone 15" may be found */
} Evidence;

guint64
dba_evidence_count_rows_read (const DbaToolResult *result)
{
  static const char partial[] = "\nThese are only the first ";
  const char *text = result->text ?: "";
  const char *note = strstr (text, partial);

  /* The words are those of dba_reading_to_text(). A row never begins a line with a letter. */
  if (strstr (text, "\nThe statement ran, and the person sees its rows.") != NULL)
    return 0;

  return MIN (dba_result_get_n_rows (result->rows),
              note != NULL ? g_ascii_strtoull (note + strlen (partial), NULL, 10) : strlen (text));
}

guint
dba_evidence_find_origin (GPtrArray *history, guint index)
{
  const DbaToolResult *result = ((DbaStep *) history->pdata[index])->result;

  /* A saved conversation has a copy of the rows for each step, so the statements are compared. */
  for (guint i = index;
       result->chart != NULL && strchr (result->text ?: "", '|') == NULL && i-- > 0;)
    {
      const DbaToolResult *earlier = ((DbaStep *) history->pdata[i])->result;

      if (earlier != NULL && earlier->rows != NULL && g_strcmp0 (earlier->sql, result->sql) == 0)
        return dba_evidence_find_origin (history, i);
    }

  return index;
}

static void
add_value (Evidence *self, Value value, double number)
{
  value.magnitude = fabs (number);
  value.negative = number < 0;
  g_array_append_val (self->values, value);
}

static void
add_numerals (Evidence *self, const char *text, Value value)
{
  g_autofree char *valid = g_utf8_make_valid (text ?: "", -1);
  g_autoptr (GArray) numerals = dba_numerals_find (valid);

  for (guint i = 0; i < numerals->len; i++)
    {
      const DbaNumeral *numeral = &g_array_index (numerals, DbaNumeral, i);

      for (guint k = 0; k < numeral->n_meanings; k++)
        add_value (self, value, numeral->meanings[k].value * (numeral->negative ? -1 : 1));
    }
}

/* Questions and statements give numbers in any setting: "top 10", '-30 days', IN (1,2,3). */
static void
add_given (Evidence *self, const char *text, guint cost)
{
  Value value = { .exact_only = TRUE, .cost = cost + COST_GIVEN };
  char *end = NULL;

  add_numerals (self, text, value);
  for (const char *at = text ?: ""; *(at += strcspn (at, "0123456789")) != '\0'; at = end)
    {
      double number = g_ascii_strtod (at, &end);

      if (at == text || !(g_ascii_isalpha (at[-1]) || at[-1] == '_'))
        add_value (self, value, number);
    }
}

/* A cell such as "$1,234.50", which is how PostgreSQL gives money. */
static void
add_formatted (Evidence *self, const char *text, Value value)
{
  g_autoptr (GArray) numerals = dba_numerals_find (text);
  const DbaNumeral *numeral = (const DbaNumeral *) numerals->data;

  if (numerals->len == 1 && numeral->start == 0 && text[numeral->end] == '\0')
    add_numerals (self, text, value);
}

static void
add_row (Evidence *self, const DbaCell *cells, GArray *columns, guint64 row, double *totals)
{
  GPtrArray *labels = g_ptr_array_new_with_free_func (g_free);

  g_ptr_array_add (self->labels, labels);
  for (guint i = 0; i < columns->len; i++)
    {
      Value value = g_array_index (columns, Value, i);
      double number = 0;

      value.place.row = row;
      value.labels = labels;
      if (cells[i].kind != DBA_KIND_BOOLEAN && dba_cell_to_double (&cells[i], &number))
        {
          add_value (self, value, number);
          totals[i] += number;
        }
      else if (cells[i].kind != DBA_KIND_NULL && cells[i].length > 1
               && cells[i].length <= MAX_LABEL_BYTES
               && g_utf8_validate (cells[i].text, cells[i].length, NULL))
        {
          g_ptr_array_add (labels, dba_cell_dup_text (&cells[i]));
          add_formatted (self, labels->pdata[labels->len - 1], value);
        }
    }
}

/* Returns: (element-type Value): what the cells of each column have in common. */
static GArray *
describe_columns (DbaResult *rows, guint step, guint cost)
{
  g_autoptr (GRegex) identifier =
      g_regex_new ("(?i:(^|[_ ])id)$|[a-z]I[dD]$", G_REGEX_RAW, 0, NULL);
  g_autoptr (GRegex) scaled =
      g_regex_new ("thousand|illion|_(k|m|bn)$", G_REGEX_RAW | G_REGEX_CASELESS, 0, NULL);
  GArray *columns = g_array_new (FALSE, FALSE, sizeof (Value));

  for (guint i = 0; i < dba_result_get_n_columns (rows); i++)
    {
      const char *name = dba_result_get_columns (rows)[i].name;
      Value value = {
        .prescaled = g_regex_match (scaled, name, 0, NULL),
        .exact_only = g_regex_match (identifier, name, 0, NULL),
        .place = { .support = DBA_SUPPORT_CELL, .step = step, .column = i },
      };

      value.cost = cost + (value.exact_only ? COST_IDENTIFIER : 0);
      g_array_append_val (columns, value);
    }

  return columns;
}

static void
add_rows (Evidence *self, const DbaToolResult *result, guint step, guint cost)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (result->rows);
  g_autoptr (GArray) columns = describe_columns (result->rows, step, cost);
  g_autofree double *totals = g_new0 (double, columns->len + 1);
  guint64 n_rows = dba_result_get_n_rows (result->rows);
  guint64 n_read = dba_evidence_count_rows_read (result);
  Value count = { .place = { .support = DBA_SUPPORT_ROW_COUNT, .step = step } };

  for (guint64 row = 0; row < n_read; row++)
    add_row (self, dba_row_reader_get (reader, row), columns, row, totals);

  count.cost = cost + (n_rows > 1 ? COST_ROW_COUNT : COST_UNLABELLED + 1);
  add_value (self, count, n_rows);

  for (guint i = 0; i < columns->len && n_read > 1; i++)
    {
      Value total = g_array_index (columns, Value, i);

      total.place.support = DBA_SUPPORT_TOTAL;
      total.cost += COST_TOTAL;
      if (!total.exact_only && totals[i] != 0 && n_read == n_rows)
        add_value (self, total, totals[i]);
    }

  for (const char *line = result->text ?: ""; (line = strstr (line, "\n|")) != NULL; line++)
    g_string_append_len (self->names, line, strcspn (line + 1, "\n") + 1);
}

static void
add_step (Evidence *self, GPtrArray *history, guint index, guint cost)
{
  const DbaStep *step = history->pdata[index];
  const DbaToolResult *result = step->result;

  if (step->kind == DBA_STEP_QUESTION)
    {
      add_given (self, step->message->text, cost);
      g_string_append_printf (self->names, "\n%s", step->message->text);
    }
  else if (step->kind != DBA_STEP_REPLY)
    add_numerals (self, step->message->text, (Value){ .cost = COST_MENTIONED });

  if (result != NULL)
    add_given (self, result->sql, cost);
  if (result != NULL && result->rows != NULL && dba_evidence_find_origin (history, index) == index)
    add_rows (self, result, index, cost);
}

static int
compare_values (gconstpointer a, gconstpointer b)
{
  double left = ((const Value *) a)->magnitude, right = ((const Value *) b)->magnitude;

  return (left > right) - (left < right);
}

static guint
find_first_from (GArray *values, double least)
{
  guint low = 0, high = values->len;

  while (low < high)
    {
      guint middle = (low + high) / 2;

      if (g_array_index (values, Value, middle).magnitude < least)
        low = middle + 1;
      else
        high = middle;
    }

  return low;
}

/* A figure with the text beside it on its line. */
typedef struct
{
  const DbaNumeral *numeral;
  char *before;
  char *after;
  const Value *best;
  guint least_cost;
} Search;

static guint
measure_distance (Search *search, GPtrArray *labels)
{
  guint distance = COST_UNLABELLED;

  for (guint i = 0; i < labels->len; i++)
    {
      const char *label = labels->pdata[i];
      const char *earlier = g_strrstr (search->before, label);
      const char *later = strstr (search->after, label);

      /* A name usually comes before its figure. */
      if (earlier != NULL)
        distance = MIN (distance, strlen (earlier + strlen (label)) / 3);
      if (later != NULL)
        distance = MIN (distance, (guint) (later - search->after));
    }

  return distance;
}

static void
try_meaning (Evidence *self, Search *search, DbaMeaning meaning, gboolean only_prescaled)
{
  double tiny = meaning.value * 1e-12;
  guint exact = find_first_from (self->values, meaning.value - tiny);
  guint first =
      MAX (find_first_from (self->values, meaning.low - tiny), exact - MIN (exact, MAX_RIVALS));

  for (guint i = first; i < MIN (self->values->len, exact + MAX_RIVALS); i++)
    {
      const Value *value = &g_array_index (self->values, Value, i);
      gboolean rounded = fabs (value->magnitude - meaning.value) > tiny;
      gboolean given = value->place.support == DBA_SUPPORT_NONE && value->exact_only;
      guint cost = value->cost + (rounded ? COST_ROUNDED : 0);

      if (value->magnitude > meaning.high + tiny)
        break;

      /* "Fell by 5" may speak of -5, but -5 does not speak of 5. */
      if ((rounded && value->exact_only) || (only_prescaled && !value->prescaled)
          || (search->numeral->negative && !given && !value->negative))
        continue;

      cost += value->labels != NULL ? measure_distance (search, value->labels) : 0;
      if (cost < search->least_cost)
        *search = (Search){ search->numeral, search->before, search->after, value, cost };
    }
}

/* Whether the numeral and a word beside it are in a row or a question together. */
static gboolean
is_part_of_name (Evidence *self, const char *prose, const DbaNumeral *numeral)
{
  const char *start = prose + numeral->start, *end = prose + numeral->end;
  const char *sides[2][2] = { { start, end }, { start, end } };

  if (start > prose + 1 && start[-1] == ' ' && g_ascii_isalpha (start[-2]))
    for (sides[0][0]--; sides[0][0] > prose && g_ascii_isalpha (sides[0][0][-1]);)
      sides[0][0]--;
  if (end[0] == ' ' && g_ascii_isalpha (end[1]))
    for (sides[1][1]++; g_ascii_isalpha (*sides[1][1]);)
      sides[1][1]++;

  for (guint i = 0; i < 2; i++)
    {
      g_autofree char *name = g_strndup (sides[i][0], sides[i][1] - sides[i][0]);
      const char *at = strlen (name) > (gsize) (end - start) ? self->names->str : "";

      /* The text begins with a line end, so there is a byte before any match. */
      for (; (at = strstr (at, name)) != NULL; at++)
        if (!g_ascii_isalnum (at[-1]) && !g_ascii_isalnum (at[strlen (name)]))
          return TRUE;
    }

  return FALSE;
}

static void
trace_numeral (Evidence *self, const char *prose, const DbaNumeral *numeral, GArray *figures)
{
  guint reach = MIN (numeral->start, 3 * COST_UNLABELLED);
  g_autofree char *before = g_strndup (prose + numeral->start - reach, reach);
  g_autofree char *after = g_strndup (prose + numeral->end, COST_UNLABELLED + MAX_LABEL_BYTES);
  Search search = { numeral, strrchr (before, '\n') ?: before, after, NULL, G_MAXUINT };
  DbaFigure figure = { 0 };

  after[strcspn (after, "\n")] = '\0';
  for (guint i = 0; i < numeral->n_meanings; i++)
    {
      DbaMeaning meaning = numeral->meanings[i];
      double scale = numeral->scale;

      try_meaning (self, &search, meaning, FALSE);
      if (scale > 1)
        try_meaning (
            self, &search,
            (DbaMeaning){ meaning.value / scale, meaning.low / scale, meaning.high / scale }, TRUE);
    }

  if (search.best != NULL ? search.best->place.support == DBA_SUPPORT_NONE : numeral->doubtful)
    return;

  figure = search.best != NULL ? search.best->place : figure;
  figure.start = numeral->start;
  figure.end = numeral->end;
  g_array_append_val (figures, figure);
}

void
dba_evidence_trace (GPtrArray *history, const char *prose, const char *query, GArray *figures)
{
  g_autoptr (GArray) numerals = dba_numerals_find (prose);
  g_autoptr (GArray) values = g_array_new (FALSE, FALSE, sizeof (Value));
  g_autoptr (GPtrArray) labels =
      g_ptr_array_new_with_free_func ((GDestroyNotify) g_ptr_array_unref);
  g_autoptr (GString) names = g_string_new (NULL);
  Evidence evidence = { values, labels, names };
  guint turn = dba_transcript_find_turn (history);

  /* The sort is stable, so of equal values the newest comes first, and wins a tie. */
  for (guint i = history->len; numerals->len > 0 && i-- > 0 && history->len - i <= MAX_STEPS;)
    add_step (&evidence, history, i, i < turn ? COST_EARLIER_TURN : 0);
  add_given (&evidence, query, 0);
  g_array_sort (values, compare_values);

  for (guint i = 0; i < MIN (numerals->len, MAX_FIGURES); i++)
    if (!is_part_of_name (&evidence, prose, &g_array_index (numerals, DbaNumeral, i)))
      trace_numeral (&evidence, prose, &g_array_index (numerals, DbaNumeral, i), figures);
}
