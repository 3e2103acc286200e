#include "table/dba-chart-spec.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "table/dba-chart-scale.h"

#include <glib/gi18n.h>
#include <math.h>

#define SAMPLE_ROWS 500
#define FEW_VALUES 12     /* that can each be a series, or a bar where a line would be bare */
#define COMPARABLE_SIZE 8 /* a measure this many times smaller would lie flat on a shared axis */
#define OPEN (-2)

static const char *const kinds[] = { "bar", "line", "area", "scatter", "pie", "histogram", NULL };
static const char *const periods[] = { "none", "hour", "day", "week", "month", "year", NULL };
static const char *const aggregates[] = { "sum", "mean", NULL };

/* What a column could be in a chart. These are bits, so that several can be asked for. */
typedef enum
{
  ROLE_MEASURE = 1 << 0,
  ROLE_TIME = 1 << 1,
  ROLE_LABEL = 1 << 2, /* text, or a number that names a part of the calendar */
  ROLE_ID = 1 << 3,
} Role;

/* What the first rows say of a column. */
typedef struct
{
  Role role; /* 0 if it is empty, binary or JSON */
  gboolean numeric;
  gboolean sorted;
  gboolean repeats;
  guint n_distinct;
  double size;
} Shape;

typedef struct
{
  Shape *columns;
  int n_columns;
  guint n_rows;
} Shapes;

gboolean
dba_chart_read_number (const DbaCell *cell, double *value)
{
  /* The bound leaves room to add up millions of them. */
  return (cell->kind == DBA_KIND_NUMBER || cell->kind == DBA_KIND_TEXT)
         && dba_cell_to_double (cell, value) && fabs (*value) < 1e290;
}

static Role
get_number_role (const char *name)
{
  if (g_regex_match_simple ("(^|_| )(?i:id|key|zip|code)(_\\d+)?$|[a-z]I[dD]$", name, 0, 0))
    return ROLE_ID;
  if (g_regex_match_simple ("^(\\w+_)?(?<!per_)(year|quarter|month|week|weekday|day|hour|dow)$",
                            name, G_REGEX_CASELESS, 0))
    return ROLE_LABEL;

  return ROLE_MEASURE;
}

static Shape
read_shape (DbaRowReader *reader, guint n_rows, int column, const char *name)
{
  g_autoptr (GHashTable) seen = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  guint n_values = 0, n_typed = 0, n_numbers = 0, n_times = 0, n_rises = 0, n_falls = 0;
  double value = 0, previous = NAN;
  Shape shape = { 0 };

  for (guint row = 0; row < n_rows; row++)
    {
      const DbaCell *cell = &dba_row_reader_get (reader, row)[column];

      if (cell->kind == DBA_KIND_NULL || cell->kind >= DBA_KIND_BINARY || cell->length == 0)
        continue;

      n_values++;
      n_typed += cell->kind == DBA_KIND_NUMBER;
      g_hash_table_add (seen, g_strndup (cell->text, MIN (cell->length, 200)));
      if (dba_time_parse (cell->text, cell->length, &value))
        n_times++;
      else if (dba_chart_read_number (cell, &value))
        {
          n_numbers++;
          n_rises += value > previous;
          n_falls += value < previous;
          shape.size = MAX (shape.size, fabs (value));
          previous = value;
        }
    }

  /* A stray word among numbers or dates, as SQLite allows, does not change what the column is. */
  shape.n_distinct = g_hash_table_size (seen);
  shape.repeats = shape.n_distinct < n_values;
  shape.sorted = (n_rises == 0) != (n_falls == 0) && n_numbers > 2;
  shape.numeric = n_numbers > 0 && MAX (n_numbers, n_typed) * 4 >= n_values * 3;
  if (shape.numeric && n_typed > 0)
    shape.role = get_number_role (name);
  else if (n_values > 0)
    shape.role = n_times * 4 >= n_values * 3 ? ROLE_TIME : ROLE_LABEL;

  return shape;
}

static gboolean
is_taken (const DbaChartSpec *self, int column)
{
  for (guint i = 0; i < self->n_ys; i++)
    if (self->ys[i] == column)
      return TRUE;

  return column == self->x || column == self->series;
}

/* The first free column from @from on with one of @roles. */
static int
find_role (const DbaChartSpec *self, const Shapes *shapes, Role roles, int from)
{
  for (int i = from; i < shapes->n_columns; i++)
    if (shapes->columns[i].role & roles && !is_taken (self, i))
      return i;

  return DBA_NO_COLUMN;
}

static guint
count_role (const DbaChartSpec *self, const Shapes *shapes, Role roles)
{
  guint count = 0;

  for (int i = -1; (i = find_role (self, shapes, roles, i + 1)) >= 0;)
    count++;

  return count;
}

/* The free column of that role that sorts the rows into the fewest groups. */
static int
find_grouping (const DbaChartSpec *self, const Shapes *shapes, Role role, guint max_groups)
{
  int best = DBA_NO_COLUMN;

  for (int i = -1; (i = find_role (self, shapes, role, i + 1)) >= 0;)
    if (shapes->columns[i].repeats && shapes->columns[i].n_distinct > 1
        && shapes->columns[i].n_distinct <= max_groups)
      {
        best = i;
        max_groups = shapes->columns[i].n_distinct - 1;
      }

  return best;
}

static int
suggest_x (const DbaChartSpec *self, const Shapes *shapes, int kind)
{
  int first = find_role (self, shapes, ROLE_TIME | ROLE_LABEL, 0);
  int time = find_role (self, shapes, ROLE_TIME, 0);
  int measure = find_role (self, shapes, ROLE_MEASURE, 0);
  int grouping = find_grouping (self, shapes, ROLE_LABEL, SAMPLE_ROWS);
  int id = find_role (self, shapes, ROLE_ID, 0);
  guint n_measures = count_role (self, shapes, ROLE_MEASURE) + self->n_ys;

  if (kind == DBA_CHART_HISTOGRAM)
    return measure;
  if (kind == DBA_CHART_SCATTER)
    return n_measures > 1 && measure >= 0 ? measure : MAX (time, id);
  if (kind == DBA_CHART_PIE && grouping >= 0)
    return grouping;
  if (n_measures == 0)
    return grouping >= 0 ? grouping : time;
  if (time >= 0
      && (kind == DBA_CHART_LINE || kind == DBA_CHART_AREA || shapes->columns[first].repeats))
    return time;
  if (first >= 0)
    return first;

  return id >= 0 && n_measures == 1 && (kind != OPEN || shapes->n_rows <= 4 * FEW_VALUES) ? id
                                                                                          : measure;
}

/* The measure that the rows are sorted by, or else the largest, and those of a like size. */
static void
suggest_ys (DbaChartSpec *self, const Shapes *shapes, gboolean just_one)
{
  const Shape *all = shapes->columns;
  int main = find_role (self, shapes, ROLE_MEASURE, 0);

  if (main < 0)
    return;

  for (int i = main; (i = find_role (self, shapes, ROLE_MEASURE, i + 1)) >= 0;)
    if (all[i].sorted != all[main].sorted ? all[i].sorted : all[i].size > all[main].size)
      main = i;

  for (int i = -1; (i = find_role (self, shapes, ROLE_MEASURE, i + 1)) >= 0;)
    if (i == main
        || (!just_one && self->n_ys < 4 && all[i].size * COMPARABLE_SIZE >= all[main].size
            && all[i].size <= all[main].size * COMPARABLE_SIZE))
      self->ys[self->n_ys++] = i;
}

static DbaChartKind
suggest_kind (const DbaChartSpec *self, const Shapes *shapes)
{
  const Shape *x = &shapes->columns[self->x];

  if (x->role == ROLE_TIME)
    return x->n_distinct > 3 ? DBA_CHART_LINE : DBA_CHART_BAR;
  if (x->role != ROLE_MEASURE)
    return x->role == ROLE_LABEL && x->numeric && x->n_distinct > 4 * FEW_VALUES ? DBA_CHART_LINE
                                                                                 : DBA_CHART_BAR;
  if (self->n_ys == 0)
    return DBA_CHART_HISTOGRAM;
  if (x->repeats || !x->sorted)
    return DBA_CHART_SCATTER;

  return x->n_distinct > FEW_VALUES ? DBA_CHART_LINE : DBA_CHART_BAR;
}

/* Leaves @choice as it is if @wish is NULL. */
static gboolean
read_choice (const char *wish, const char *const *choices, int *choice, GError **error)
{
  g_autofree char *all = NULL;
  int found = -1;

  if (wish == NULL)
    return TRUE;

  for (int i = 0; choices[i] != NULL; i++)
    if (g_str_equal (choices[i], wish) || (found < 0 && g_ascii_strcasecmp (choices[i], wish) == 0))
      found = i;
  if (found >= 0)
    {
      *choice = found;
      return TRUE;
    }

  all = g_strjoinv (", ", (char **) choices);
  return dba_fail_usage (error, _ ("“%s” is not one of: %s"), wish, all);
}

static gboolean
read_column (DbaChartSpec *self, const char *wish, int *column, GError **error)
{
  return g_strcmp0 (wish, "") == 0
         || read_choice (wish, (const char **) self->names, column, error);
}

static gboolean
read_ys (DbaChartSpec *self, JsonObject *wishes, GError **error)
{
  JsonArray *names = dba_json_get_array (wishes, "y");
  const char *lone = dba_json_get_string (wishes, "y");
  guint n_names = lone != NULL ? 1 : dba_json_array_get_length (names);

  if (n_names > DBA_CHART_MAX_SERIES)
    return dba_fail_usage (error, _ ("A chart shows at most %d columns of values"),
                           DBA_CHART_MAX_SERIES);

  for (guint i = 0; i < n_names; i++)
    if (!read_choice (lone ?: dba_json_array_get_string (names, i) ?: "",
                      (const char **) self->names, &self->ys[self->n_ys++], error))
      return FALSE;

  return TRUE;
}

static gboolean
check (DbaChartSpec *self, const Shapes *shapes, GError **error)
{
  const Shape *x = &shapes->columns[self->x];

  for (guint i = 0; i < self->n_ys; i++)
    if (!shapes->columns[self->ys[i]].numeric && shapes->columns[self->ys[i]].role != 0)
      return dba_fail_usage (error, _ ("The column “%s” does not hold numbers"),
                             self->names[self->ys[i]]);

  if (self->kind == DBA_CHART_HISTOGRAM && !x->numeric)
    return dba_fail_usage (error, _ ("A histogram needs numbers, and “%s” does not hold them"),
                           self->names[self->x]);
  if (self->kind == DBA_CHART_SCATTER && (self->n_ys == 0 || !(x->numeric || x->role == ROLE_TIME)))
    return dba_fail_usage (error,
                           _ ("A scatter chart needs numbers or times across, and numbers up"));
  if (self->series >= 0 && self->n_ys > 1)
    return dba_fail_usage (error, _ ("Only one column of values can be split into series"));

  self->x_is_number = x->numeric;
  if (self->kind != DBA_CHART_PIE && x->role == ROLE_TIME)
    self->x_axis = DBA_AXIS_TIME;
  else if (self->kind != DBA_CHART_PIE && self->kind != DBA_CHART_BAR && x->numeric)
    self->x_axis = DBA_AXIS_NUMBER;
  if (self->x_axis != DBA_AXIS_TIME || self->kind == DBA_CHART_SCATTER)
    self->period = DBA_PERIOD_NONE;

  return TRUE;
}

static gboolean
complete (DbaChartSpec *self, const Shapes *shapes, JsonObject *wishes, int kind, GError **error)
{
  gboolean ys_open = wishes == NULL || !json_object_has_member (wishes, "y");
  gboolean series_open = dba_json_get_string (wishes, "series") == NULL;
  Role grouping = 0;

  if (kind == DBA_CHART_HISTOGRAM && self->x < 0 && self->n_ys > 0)
    self->x = self->ys[0];
  if (self->x < 0)
    self->x = suggest_x (self, shapes, kind);
  if (self->x < 0)
    return dba_fail_usage (
        error, kind == OPEN ? _ ("These rows have no numbers to draw, and nothing to count")
                            : _ ("These rows lack the columns for this kind of chart"));

  /* Where x repeats, one more label or else id tells its rows apart; with several, it is anyone's
   * guess. */
  grouping = count_role (self, shapes, ROLE_LABEL) > 0 ? ROLE_LABEL : ROLE_ID;
  if (series_open && self->n_ys <= 1 && count_role (self, shapes, grouping) == 1
      && (shapes->columns[self->x].repeats || kind == DBA_CHART_SCATTER))
    self->series = find_grouping (self, shapes, grouping, FEW_VALUES);

  if (ys_open)
    suggest_ys (
        self, shapes,
        self->series >= 0 || kind == DBA_CHART_SCATTER
            || (shapes->columns[self->x].role == ROLE_MEASURE && !shapes->columns[self->x].sorted));
  if (kind == OPEN && shapes->n_rows == 1 && shapes->columns[self->x].role == ROLE_MEASURE)
    return dba_fail_usage (error, _ ("One row of numbers makes no chart"));

  self->kind = kind != OPEN ? (DbaChartKind) kind : suggest_kind (self, shapes);
  if (self->kind == DBA_CHART_PIE || self->kind == DBA_CHART_HISTOGRAM)
    self->n_ys = self->kind == DBA_CHART_PIE ? MIN (self->n_ys, 1) : 0;
  if (self->kind == DBA_CHART_PIE || self->series == self->x)
    self->series = DBA_NO_COLUMN;
  self->mean = self->mean && self->n_ys > 0;

  return check (self, shapes, error);
}

gboolean
dba_chart_spec_init (DbaChartSpec *self, DbaResult *result, JsonObject *wishes, GError **error)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (result);
  g_autofree Shape *columns = g_new0 (Shape, dba_result_get_n_columns (result));
  Shapes shapes = { columns, dba_result_get_n_columns (result),
                    MIN (dba_result_get_n_rows (result), SAMPLE_ROWS) };
  int kind = OPEN, period = DBA_PERIOD_OPEN, aggregate = 0;

  *self = (DbaChartSpec){ .x = DBA_NO_COLUMN, .series = DBA_NO_COLUMN };
  self->names = dba_columns_dup_unique_names (dba_result_get_columns (result), shapes.n_columns);
  if (shapes.n_rows == 0 || shapes.n_columns == 0)
    return dba_fail_usage (error, _ ("There are no rows to draw"));

  if (!read_choice (dba_json_get_string (wishes, "kind"), kinds, &kind, error)
      || !read_choice (dba_json_get_string (wishes, "period"), periods, &period, error)
      || !read_choice (dba_json_get_string (wishes, "aggregate"), aggregates, &aggregate, error)
      || !read_column (self, dba_json_get_string (wishes, "x"), &self->x, error)
      || !read_column (self, dba_json_get_string (wishes, "series"), &self->series, error)
      || !read_ys (self, wishes, error))
    return FALSE;

  self->period = period;
  self->mean = g_str_equal (aggregates[aggregate], "mean");
  for (int i = 0; i < shapes.n_columns; i++)
    columns[i] = read_shape (reader, shapes.n_rows, i, self->names[i]);

  return complete (self, &shapes, wishes, kind, error);
}

void
dba_chart_spec_clear (DbaChartSpec *self)
{
  g_clear_pointer (&self->names, g_strfreev);
}

JsonObject *
dba_chart_spec_to_wishes (const DbaChartSpec *self)
{
  JsonObject *wishes = json_object_new ();
  JsonArray *ys = NULL;

  dba_json_set_string (wishes, "kind", kinds[self->kind]);
  dba_json_set_string (wishes, "x", self->names[self->x]);
  ys = dba_json_add_array (wishes, "y");
  for (guint i = 0; i < self->n_ys; i++)
    json_array_add_string_element (ys, self->names[self->ys[i]]);
  dba_json_set_string (wishes, "series", self->series >= 0 ? self->names[self->series] : "");
  dba_json_set_string (wishes, "aggregate", aggregates[self->mean]);
  dba_json_set_string (wishes, "period", periods[self->period]);

  return wishes;
}
