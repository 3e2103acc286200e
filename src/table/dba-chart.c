#include "table/dba-chart.h"

#include "base/dba-error.h"
#include "base/dba-json.h"
#include "table/dba-chart-samples.h"
#include "table/dba-chart-scale.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_VALUES 2000000
#define MAX_BARS 50
#define MAX_TIME_BARS 400
#define MAX_LINE_CATEGORIES 500
#define MAX_DOTS 10000
#define N_LINE_SPANS 1500
#define MAX_GROUPED_BARS 32
#define MAX_LABEL_CHARS 80

/* Distinct cells, numbered as they first appear. */
typedef struct
{
  GHashTable *indexes;
  GPtrArray *labels;
} Groups;

typedef struct
{
  DbaChartSpec spec;
  DbaRowReader *reader;
  GArray *samples;
  Groups categories, series;
  gboolean merged, thinned;
  GString *note;
  DbaChart *chart;
} Builder;

static void G_GNUC_PRINTF (2, 3) add_note (Builder *self, const char *format, ...)
{
  va_list arguments;

  va_start (arguments, format);
  g_string_append (self->note, self->note->len > 0 ? " " : "");
  g_string_append_vprintf (self->note, format, arguments);
  va_end (arguments);
}

static char *
dup_label (const DbaCell *cell)
{
  GString *label = g_string_new (NULL);

  dba_cell_append_display (cell, label, MAX_LABEL_CHARS);

  return g_string_free (label, FALSE);
}

static Groups
groups_new (void)
{
  return (Groups){ g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL),
                   g_ptr_array_new_with_free_func (g_free) };
}

/* The key is the whole cell, so that NULL stays apart from "NULL", and long texts from each other.
 */
static guint
groups_add (Groups *self, const DbaCell *cell)
{
  g_autoptr (GString) key = g_string_new (cell->kind == DBA_KIND_NULL ? "-" : "+");
  gpointer index = NULL;

  dba_cell_append_display (cell, key, 0);
  if (g_hash_table_lookup_extended (self->indexes, key->str, NULL, &index))
    return GPOINTER_TO_UINT (index);

  g_hash_table_insert (self->indexes, g_strdup (key->str), GUINT_TO_POINTER (self->labels->len));
  g_ptr_array_add (self->labels, dup_label (cell));

  return self->labels->len - 1;
}

/* Keeps the first @n_kept groups of @order, in that order. The rest are dropped, or become one.
 * Returns: each old group's new index; @n_kept for the rest. */
static guint *
groups_reorder (Groups *self, GArray *order, guint n_kept, gboolean fold)
{
  GPtrArray *labels = g_ptr_array_new_with_free_func (g_free);
  guint *new_indexes = g_new (guint, order->len);

  for (guint i = 0; i < order->len; i++)
    {
      guint old = g_array_index (order, guint, i);

      new_indexes[old] = MIN (i, n_kept);
      if (i < n_kept)
        g_ptr_array_add (labels, g_strdup (self->labels->pdata[old]));
    }
  if (fold && order->len > n_kept)
    g_ptr_array_add (labels,
                     g_strdup_printf (ngettext ("%u other", "%u others", order->len - n_kept),
                                      order->len - n_kept));

  g_ptr_array_unref (self->labels);
  self->labels = labels;

  return new_indexes;
}

static gboolean
read_x (Builder *self, const DbaCell *cell, double *x)
{
  if (self->spec.x_axis == DBA_AXIS_NUMBER)
    return dba_chart_read_number (cell, x);
  if (self->spec.x_axis == DBA_AXIS_TIME)
    return cell->kind != DBA_KIND_NULL && dba_time_parse (cell->text, cell->length, x);

  *x = groups_add (&self->categories, cell);
  return TRUE;
}

/* Returns: FALSE if the row has no place, or a value that is neither a number nor NULL. */
static gboolean
read_row (Builder *self, guint row)
{
  const DbaChartSpec *spec = &self->spec;
  const DbaCell *cells = dba_row_reader_get (self->reader, row);
  gboolean readable = TRUE;
  double x = 0;

  if (!read_x (self, &cells[spec->x], &x))
    return FALSE;

  for (guint i = 0; i < MAX (spec->n_ys, 1); i++)
    {
      DbaSample sample = { x, 1, 1, row, i };

      if (spec->n_ys > 0 && !dba_chart_read_number (&cells[spec->ys[i]], &sample.sum))
        {
          readable = readable && cells[spec->ys[i]].kind == DBA_KIND_NULL;
          sample.sum = sample.count = 0;
        }
      if (spec->series >= 0)
        sample.series = groups_add (&self->series, &cells[spec->series]);
      if (sample.count > 0 || spec->kind != DBA_CHART_SCATTER)
        g_array_append_val (self->samples, sample);
    }

  return readable;
}

static gboolean
read_rows (Builder *self, DbaResult *result, GCancellable *cancellable, GError **error)
{
  gboolean complete = dba_result_get_state (result) == DBA_RESULT_COMPLETE;
  guint n_rows = MIN (dba_result_get_n_rows (result), MAX_VALUES / MAX (self->spec.n_ys, 1));
  guint n_unread = 0;

  for (guint row = 0; row < n_rows; row++)
    {
      if (g_cancellable_set_error_if_cancelled (cancellable, error))
        return FALSE;
      n_unread += !read_row (self, row);
    }

  if (!complete || n_rows < dba_result_get_n_rows (result))
    add_note (self, ngettext ("Only the first %'u row.", "Only the first %'u rows.", n_rows),
              n_rows);
  if (n_unread > 0)
    add_note (self,
              ngettext ("%'u row lacks a number or time to draw.",
                        "%'u rows lack a number or time to draw.", n_unread),
              n_unread);

  for (guint i = 0; i < self->samples->len; i++)
    if (g_array_index (self->samples, DbaSample, i).count > 0)
      return TRUE;

  g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                       _ ("These columns have no values to draw"));
  return FALSE;
}

static void
fold_series (Builder *self)
{
  g_autoptr (GArray) order = NULL;
  g_autofree guint *new_indexes = NULL;

  if (self->series.labels->len <= DBA_CHART_MAX_SERIES)
    return;

  order = dba_samples_rank (self->samples, self->series.labels->len, TRUE, FALSE);
  new_indexes = groups_reorder (&self->series, order, DBA_CHART_MAX_SERIES - 1, TRUE);
  for (guint i = 0; i < self->samples->len; i++)
    {
      DbaSample *sample = &g_array_index (self->samples, DbaSample, i);

      sample->series = new_indexes[sample->series];
    }
}

static int
compare_numbers (gconstpointer left, gconstpointer right, gpointer data)
{
  char **labels = data;
  double a = g_ascii_strtod (labels[*(const guint *) left], NULL);
  double b = g_ascii_strtod (labels[*(const guint *) right], NULL);

  return (a > b) - (a < b);
}

static int
compare_indexes (gconstpointer left, gconstpointer right)
{
  return (int) *(const guint *) left - (int) *(const guint *) right;
}

/* The statement's order stands, unless we did the grouping ourselves. */
static void
arrange_categories (Builder *self)
{
  gboolean pie = self->spec.kind == DBA_CHART_PIE, bar = self->spec.kind == DBA_CHART_BAR;
  gboolean by_size = pie || (bar && self->merged && !self->spec.x_is_number);
  guint n_all = self->categories.labels->len, n_samples = 0;
  guint n_kept = MIN (n_all, bar ? MAX_BARS : MAX_LINE_CATEGORIES);
  g_autoptr (GArray) order = dba_samples_rank (self->samples, n_all, FALSE, self->spec.mean);
  g_autofree guint *new_indexes = NULL;

  if (!by_size && self->merged && self->spec.x_is_number)
    g_array_sort_with_data (order, compare_numbers, self->categories.labels->pdata);
  else if (!by_size)
    g_array_sort (order, compare_indexes);

  if (pie)
    n_kept = n_all > DBA_CHART_MAX_SERIES ? DBA_CHART_MAX_SERIES - 1 : n_all;
  else if (n_kept < n_all)
    add_note (self, by_size ? _ ("The largest %u of %'u.") : _ ("The first %u of %'u."), n_kept,
              n_all);

  new_indexes = groups_reorder (&self->categories, order, n_kept, pie);
  for (guint i = 0; i < self->samples->len; i++)
    {
      DbaSample sample = g_array_index (self->samples, DbaSample, i);

      sample.x = new_indexes[(guint) sample.x];
      if (pie || sample.x < n_kept)
        g_array_index (self->samples, DbaSample, n_samples++) = sample;
    }
  g_array_set_size (self->samples, n_samples);
  dba_samples_merge (self->samples);
}

static void
group_times (Builder *self)
{
  DbaChartSpec *spec = &self->spec;

  if (spec->period == DBA_PERIOD_OPEN)
    {
      dba_samples_sort (self->samples);
      spec->period = dba_samples_suggest_period (
          self->samples, spec->kind == DBA_CHART_BAR ? MAX_TIME_BARS : G_MAXUINT,
          spec->n_ys == 0 ? 20 : MAX_TIME_BARS / 2);
    }

  for (guint i = 0; spec->period != DBA_PERIOD_NONE && i < self->samples->len; i++)
    {
      DbaSample *sample = &g_array_index (self->samples, DbaSample, i);

      sample->x = dba_period_get_start (spec->period, sample->x);
    }
}

static void
reduce (Builder *self)
{
  fold_series (self);
  group_times (self);
  if (self->spec.kind == DBA_CHART_HISTOGRAM)
    self->chart->spacing = dba_samples_bin (self->samples);

  if (self->spec.kind == DBA_CHART_SCATTER)
    dba_samples_sort (self->samples);
  else
    self->merged = dba_samples_merge (self->samples);
  if (self->spec.x_axis == DBA_AXIS_CATEGORY)
    arrange_categories (self);

  if (self->chart->spacing == 0)
    self->chart->spacing =
        dba_samples_get_spacing (self->samples) ?: dba_period_get_length (self->spec.period) ?: 1;
  self->thinned = self->samples->len > MAX_DOTS;
  if (self->thinned && self->spec.kind == DBA_CHART_SCATTER)
    {
      add_note (self,
                ngettext ("An even sample of %'u of the %'u point.",
                          "An even sample of %'u of the %'u points.", self->samples->len),
                MAX_DOTS, self->samples->len);
      dba_samples_keep_evenly (self->samples, MAX_DOTS);
    }
  else if (self->thinned)
    {
      add_note (self,
                ngettext ("The highs and lows of %'u point.", "The highs and lows of %'u points.",
                          self->samples->len),
                self->samples->len);
      dba_samples_keep_extremes (self->samples, N_LINE_SPANS, self->spec.mean);
    }
}

static char *
dup_place_label (Builder *self, const DbaSample *sample)
{
  double half = self->chart->spacing / 2;
  g_autofree char *from = NULL, *to = NULL;

  if (self->spec.x_axis == DBA_AXIS_CATEGORY)
    return g_strdup (self->categories.labels->pdata[(guint) sample->x]);
  if (self->spec.period != DBA_PERIOD_NONE)
    return dba_period_dup_label (self->spec.period, sample->x);
  if (self->spec.kind != DBA_CHART_HISTOGRAM || (half == 0.5 && sample->x == floor (sample->x)))
    return dup_label (&dba_row_reader_get (self->reader, sample->row)[self->spec.x]);

  from = dba_number_format (sample->x - half);
  to = dba_number_format (sample->x + half);
  return g_strdup_printf (_ ("%s to under %s"), from, to);
}

/* A value from one row keeps the engine's digits. */
static DbaChartValue
read_value (Builder *self, const DbaSample *sample)
{
  const DbaChartSpec *spec = &self->spec;
  double y = dba_sample_get_value (sample, spec->mean);
  int column = spec->ys[spec->series >= 0 ? 0 : sample->series];

  if (spec->n_ys == 0 || sample->count > 1)
    return (DbaChartValue){ y, dba_number_format (y) };

  return (DbaChartValue){ y, dup_label (&dba_row_reader_get (self->reader, sample->row)[column]) };
}

static void
add_points (Builder *self)
{
  GArray *points = self->chart->points;
  DbaChartPoint *point = NULL;

  for (guint i = 0; i < self->samples->len; i++)
    {
      const DbaSample *sample = &g_array_index (self->samples, DbaSample, i);

      if (point == NULL || point->x != sample->x || self->spec.kind == DBA_CHART_SCATTER)
        {
          DbaChartPoint added = { sample->x, dup_place_label (self, sample) };

          for (guint series = 0; series < DBA_CHART_MAX_SERIES; series++)
            added.values[series].y = NAN;
          g_array_append_val (points, added);
          point = &g_array_index (points, DbaChartPoint, points->len - 1);
        }
      point->values[sample->series] = read_value (self, sample);
    }
}

static char *
dup_y_name (Builder *self)
{
  const DbaChartSpec *spec = &self->spec;
  g_autoptr (GString) names = g_string_new (spec->n_ys == 0 ? _ ("Rows") : "");

  for (guint i = 0; i < spec->n_ys; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "", spec->names[spec->ys[i]]);
  if (spec->n_ys == 0 || !self->merged)
    return g_strdup (names->str);

  return g_strdup_printf (spec->mean ? _ ("Mean of %s") : _ ("Sum of %s"), names->str);
}

static void
add_names (Builder *self, const char *title)
{
  const char *period_formats[] = {
    "%s", _ ("hour of %s"), _ ("day of %s"), _ ("week of %s"), _ ("month of %s"), _ ("year of %s")
  };
  const DbaChartSpec *spec = &self->spec;
  DbaChart *chart = self->chart;
  g_autofree char *plain = NULL;

  chart->x_name = g_strdup_printf (period_formats[spec->period], spec->names[spec->x]);
  chart->y_name = dup_y_name (self);
  chart->series = g_ptr_array_ref (self->series.labels);
  for (guint i = 0; spec->series < 0 && i < MAX (spec->n_ys, 1); i++)
    g_ptr_array_add (chart->series,
                     g_strdup (spec->n_ys > 0 ? spec->names[spec->ys[i]] : _ ("Rows")));

  /* Translators: a chart's title, such as "revenue by month", or "revenue by month and channel". */
  plain = spec->series < 0 ? g_strdup_printf (_ ("%s by %s"), chart->y_name, chart->x_name)
                           : g_strdup_printf (_ ("%s by %s and %s"), chart->y_name, chart->x_name,
                                              spec->names[spec->series]);
  chart->title = g_utf8_make_valid (title != NULL && *title != '\0' ? title : plain, -1);

  /* Another's title must not hide that rows were combined. */
  if (self->merged && !g_str_equal (chart->title, plain))
    add_note (self, "%s.", plain);
}

static gboolean
can_stack (Builder *self)
{
  DbaChartKind kind = self->spec.kind;

  return (kind == DBA_CHART_BAR || kind == DBA_CHART_AREA || kind == DBA_CHART_HISTOGRAM)
         && !self->thinned && self->chart->series->len > 1;
}

static gboolean
check_pie (Builder *self, GError **error)
{
  double total = 0;

  for (guint i = 0; i < self->samples->len && total >= 0; i++)
    {
      double sum = g_array_index (self->samples, DbaSample, i).sum;

      total = sum < 0 ? -1 : total + sum;
    }
  if (total <= 0)
    g_set_error_literal (error, DBA_ERROR, DBA_ERROR_USAGE,
                         _ ("A pie shows the parts of a whole, so its values must be above zero"));

  return total > 0;
}

static gboolean
build (Builder *self, DbaResult *result, JsonObject *wishes, GCancellable *cancellable,
       GError **error)
{
  DbaChart *chart = self->chart;
  gboolean crowded = FALSE;

  if (!dba_chart_spec_init (&self->spec, result, wishes, error)
      || !read_rows (self, result, cancellable, error))
    return FALSE;

  reduce (self);
  if (self->spec.kind == DBA_CHART_PIE && !check_pie (self, error))
    return FALSE;
  add_points (self);
  add_names (self, dba_json_get_string (wishes, "title"));

  crowded = self->spec.kind != DBA_CHART_BAR
            || chart->points->len * chart->series->len > MAX_GROUPED_BARS;
  chart->kind = self->spec.kind;
  chart->x_axis = self->spec.x_axis;
  chart->note = g_strdup (self->note->str);
  chart->stacked = can_stack (self)
                   && dba_json_get_boolean (wishes, "stacked",
                                            crowded && self->spec.series >= 0 && !self->spec.mean);
  chart->wishes = dba_chart_spec_to_wishes (&self->spec);
  json_object_set_boolean_member (chart->wishes, "stacked", chart->stacked);
  dba_json_set_string (chart->wishes, "title", dba_json_get_string (wishes, "title"));

  return TRUE;
}

static void
point_clear (gpointer data)
{
  DbaChartPoint *point = data;

  g_free (point->label);
  for (guint i = 0; i < DBA_CHART_MAX_SERIES; i++)
    g_free (point->values[i].text);
}

DbaChart *
dba_chart_new (DbaResult *result, JsonObject *wishes, GCancellable *cancellable, GError **error)
{
  g_autoptr (DbaChart) chart = g_atomic_rc_box_new0 (DbaChart);
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (result);
  g_autoptr (GArray) samples = g_array_new (FALSE, FALSE, sizeof (DbaSample));
  g_autoptr (GString) note = g_string_new (NULL);
  Builder builder = { { 0 }, reader, samples, groups_new (), groups_new (), .note = note, chart };
  gboolean built = FALSE;

  chart->points = g_array_new (FALSE, FALSE, sizeof (DbaChartPoint));
  g_array_set_clear_func (chart->points, point_clear);
  built = build (&builder, result, wishes, cancellable, error);

  dba_chart_spec_clear (&builder.spec);
  g_hash_table_unref (builder.categories.indexes);
  g_ptr_array_unref (builder.categories.labels);
  g_hash_table_unref (builder.series.indexes);
  g_ptr_array_unref (builder.series.labels);

  return built ? g_steal_pointer (&chart) : NULL;
}

DbaChart *
dba_chart_ref (DbaChart *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
chart_clear (gpointer data)
{
  DbaChart *self = data;

  g_free (self->title);
  g_free (self->note);
  g_free (self->x_name);
  g_free (self->y_name);
  g_clear_pointer (&self->series, g_ptr_array_unref);
  g_array_unref (self->points);
  g_clear_pointer (&self->wishes, json_object_unref);
}

void
dba_chart_unref (DbaChart *self)
{
  g_atomic_rc_box_release_full (self, chart_clear);
}

JsonObject *
dba_chart_dup_wishes (DbaChart *self)
{
  g_autofree char *json = dba_json_object_to_string (self->wishes);

  return dba_json_parse_object (json, -1, NULL);
}
