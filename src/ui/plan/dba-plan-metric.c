#include "ui/plan/dba-plan-metric.h"

#include "app/dba-text.h"
#include "db/dba-plan-words.h"

#include <glib/gi18n.h>

#define WARM_FRACTION 0.1
#define MIN_WARM_MS 1.0
#define HOT_FRACTION 0.4
#define MAX_CAPTION_CHARS 120

const GdkRGBA dba_plan_warning_color = { 0xf5 / 255.0, 0x9c / 255.0, 0x12 / 255.0, 1 };
static const GdkRGBA hot_color = { 0xed / 255.0, 0x33 / 255.0, 0x3b / 255.0, 1 };

const char *
dba_plan_metric_get_title (DbaPlanMetric metric)
{
  const char *titles[] = { _ ("Time"), _ ("Rows"), _ ("Cost"), _ ("Buffers") };

  return titles[metric];
}

double
dba_plan_metric_get_value (DbaPlanMetric metric, const DbaPlanNode *node)
{
  if (metric == DBA_PLAN_METRIC_TIME)
    return node->self_ms;
  if (metric == DBA_PLAN_METRIC_COST)
    return node->self_cost;
  if (metric == DBA_PLAN_METRIC_BUFFERS)
    return node->self_buffers;

  if (!isnan (node->rows))
    return node->rows;
  if (!isnan (node->estimated_rows))
    return node->estimated_rows;
  return node->kind == DBA_PLAN_FULL_SCAN ? node->table_rows : NAN;
}

double
dba_plan_metric_get_scale (DbaPlanMetric metric, const DbaPlan *plan)
{
  double scale = NAN;

  for (guint i = 0; i < plan->nodes->len; i++)
    {
      double value = dba_plan_metric_get_value (metric, plan->nodes->pdata[i]);

      if (isnan (scale) || metric == DBA_PLAN_METRIC_ROWS)
        scale = fmax (scale, value);
      else if (!isnan (value))
        scale += value;
    }

  return scale;
}

char *
dba_plan_metric_format (DbaPlanMetric metric, const DbaPlanNode *node)
{
  double value = dba_plan_metric_get_value (metric, node);
  g_autofree char *count = dba_plan_format_count (value);

  if (metric == DBA_PLAN_METRIC_TIME)
    return dba_plan_format_time (value);
  if (metric == DBA_PLAN_METRIC_COST)
    return dba_plan_format_cost (value);
  if (metric != DBA_PLAN_METRIC_ROWS || isnan (value) || !isnan (node->rows))
    return g_steal_pointer (&count);

  return g_strconcat (isnan (node->estimated_rows) ? "≤" : "~", count, NULL);
}

GdkRGBA
dba_plan_metric_get_color (DbaPlanMetric metric, const DbaPlanNode *node, double fraction,
                           const GdkRGBA *accent)
{
  if (metric == DBA_PLAN_METRIC_ROWS || node->self_ms < MIN_WARM_MS || !(fraction >= WARM_FRACTION))
    return *accent;

  return fraction < HOT_FRACTION ? dba_plan_warning_color : hot_color;
}

char *
dba_plan_node_dup_caption (const DbaPlanNode *node)
{
  g_autofree char *target = dba_plan_node_dup_target (node);
  GStrv keys = node->sort_keys ?: node->group_keys;
  g_autofree char *list = keys != NULL ? g_strjoinv (", ", keys) : NULL;
  g_autofree char *caption = NULL;

  if (target != NULL && node->index != NULL)
    caption = g_strconcat (target, " · ", node->index, NULL);
  else if (target == NULL && list != NULL)
    /* Translators: what a plan's step sorts or groups by. */
    caption = g_strdup_printf (_ ("by %s"), list);

  return dba_text_shorten (
      caption ?: target ?: node->index ?: node->join_condition ?: node->filter ?: "",
      MAX_CAPTION_CHARS);
}

char *
dba_plan_node_describe (const DbaPlanNode *node)
{
  g_autofree char *title = dba_plan_node_dup_title (node);
  GString *text = g_string_new (title);

  for (DbaPlanMetric metric = 0; metric < DBA_PLAN_N_METRICS && node->loops != 0; metric++)
    {
      g_autofree char *value = dba_plan_metric_format (metric, node);

      if (*value != '\0')
        g_string_append_printf (text, "; %s %s", dba_plan_metric_get_title (metric), value);
    }
  if (node->loops == 0)
    g_string_append_printf (text, "; %s", _ ("Never ran"));

  return g_string_free (text, FALSE);
}

gboolean *
dba_plan_dup_flags (const DbaPlan *plan)
{
  gboolean *flags = g_new0 (gboolean, plan->nodes->len);

  for (guint i = 0; i < plan->findings->len; i++)
    flags[g_array_index (plan->findings, DbaPlanFinding, i).node->id] = TRUE;

  return flags;
}
