/* A plan in words, for a model or a terminal. */

#include "db/dba-plan-words.h"

#include "base/dba-excerpt.h"
#include "table/dba-chart-scale.h"

#include <glib/gi18n.h>

#define MAX_CONDITION_CHARS 300
#define MAX_FINDINGS 8
#define MAX_INDENT 40
#define CLOSING_BYTES 80

char *
dba_plan_format_time (double ms)
{
  double seconds = ms / 1000;

  if (isnan (ms))
    return g_strdup ("");
  if (ms < 999.5)
    return g_strdup_printf (_ ("%.*f ms"), ms == 0 ? 0 : (ms < 1) + (ms < 10) + (ms < 100), ms);
  if (seconds < 1e6)
    return g_strdup_printf (_ ("%'.*f s"), (seconds < 10) + (seconds < 100), seconds);

  return g_strdup_printf (_ ("%.2g s"), seconds);
}

char *
dba_plan_format_count (double count)
{
  if (isnan (count))
    return g_strdup ("");
  if (count >= 1e15)
    return g_strdup_printf ("%.2g", count);

  return count < 1e6 ? g_strdup_printf ("%'.0f", count) : dba_number_abbreviate (count);
}

char *
dba_plan_format_cost (double cost)
{
  return cost < 100 ? g_strdup_printf ("%.3g", round (cost * 100) / 100)
                    : dba_plan_format_count (cost);
}

char *
dba_plan_format_share (double share)
{
  if (isnan (share))
    return g_strdup ("");
  if (share > 0 && share < 0.005)
    return g_strdup ("<1%");

  return g_strdup_printf ("%.0f%%", share < 1 ? MIN (share * 100, 99) : 100);
}

char *
dba_plan_node_dup_target (const DbaPlanNode *node)
{
  if (node->relation != NULL && node->alias != NULL && !g_str_equal (node->relation, node->alias))
    return g_strconcat (node->relation, " ", node->alias, NULL);

  return g_strdup (node->relation ?: node->alias);
}

char *
dba_plan_node_dup_title (const DbaPlanNode *node)
{
  g_autofree char *target = dba_plan_node_dup_target (node);
  GString *title = g_string_new (node->operation);

  if (target != NULL)
    g_string_append_printf (title, " on %s", target);
  if (node->index != NULL)
    g_string_append_printf (title, " using %s", node->index);

  return g_string_free (title, FALSE);
}

static void
append_figure (GString *text, const char *format, char *(*spell) (double), double figure)
{
  g_autofree char *spelt = spell (figure);

  if (!isnan (figure))
    g_string_append_printf (text, format, spelt);
}

static void
append_condition (GString *text, int indent, const char *name, const char *condition)
{
  g_autofree char *part = dba_excerpt (condition ?: "", MAX_CONDITION_CHARS);

  if (*part != '\0')
    g_string_append_printf (text, "%*s%s: %s\n", indent + 4, "", name,
                            g_strdelimit (part, "\r\n", ' '));
}

static void
append_keys (GString *text, int indent, const char *name, GStrv keys)
{
  g_autofree char *joined = keys != NULL ? g_strjoinv (", ", keys) : NULL;

  append_condition (text, indent, name, joined);
}

static char *
describe_node (const DbaPlanNode *node)
{
  g_autofree char *title = g_strdelimit (dba_plan_node_dup_title (node), "\r\n", ' ');
  g_autoptr (GString) figures = g_string_new (NULL);
  GString *text = g_string_new (NULL);
  int indent = MIN (node->depth * 2, MAX_INDENT);

  if (node->loops == 0)
    g_string_append (figures, "; never ran");
  else
    {
      append_figure (figures, "; own %s", dba_plan_format_time, node->self_ms);
      if (node->children->len > 0 && !isnan (node->self_ms))
        append_figure (figures, " of %s", dba_plan_format_time, node->total_ms);
      append_figure (figures, "; rows %s", dba_plan_format_count, node->rows);
    }
  append_figure (figures, "; estimated rows %s", dba_plan_format_count, node->estimated_rows);
  if (node->rows_removed > 0)
    append_figure (figures, "; discarded %s", dba_plan_format_count, node->rows_removed);
  if (node->loops > node->processes)
    append_figure (figures, "; loops %s", dba_plan_format_count, node->loops);
  if (node->processes > 1)
    append_figure (figures, "; processes %s", dba_plan_format_count, node->processes);
  if (isnan (node->self_ms))
    append_figure (figures, "; cost %s", dba_plan_format_cost, node->total_cost);
  if (isnan (node->rows))
    append_figure (figures, "; table rows %s", dba_plan_format_count, node->table_rows);
  if (node->buffers_read > 0)
    append_figure (figures, "; pages from disk %s", dba_plan_format_count, node->buffers_read);

  g_string_printf (text, "%*s#%u ", indent, "", node->id);
  if (node->label != NULL)
    g_string_append_printf (text, "[%s] ", node->label);
  g_string_append (text, title);
  if (figures->len > 0)
    g_string_append_printf (text, " (%s)", figures->str + 2);
  g_string_append_c (text, '\n');

  append_condition (text, indent, "index condition", node->index_condition);
  append_condition (text, indent, "join condition", node->join_condition);
  append_condition (text, indent, "filter", node->filter);
  append_keys (text, indent, "sort by", node->sort_keys);
  append_keys (text, indent, "group by", node->group_keys);
  return g_string_free (text, FALSE);
}

static void
append_summary (GString *text, const DbaPlan *self, gsize max_bytes)
{
  guint shown = 0;

  g_string_append (text, self->analyzed ? "The statement ran" : "Estimates only: it was not run");
  append_figure (text, " in %s", dba_plan_format_time, self->execution_ms);
  append_figure (text, "; rows %s", dba_plan_format_count, self->rows);
  append_figure (text, "; planning %s", dba_plan_format_time, self->planning_ms);
  g_string_append (text, self->findings->len > 0 ? ".\n\nFindings:\n" : ".\n\nNo findings.\n");

  for (; shown < self->findings->len
         && (max_bytes == 0 || (shown < MAX_FINDINGS && text->len < max_bytes / 3));
       shown++)
    {
      const DbaPlanFinding *finding = &g_array_index (self->findings, DbaPlanFinding, shown);

      g_string_append_printf (text, "- #%u: %s\n", finding->node->id, finding->message);
    }
  if (shown < self->findings->len)
    g_string_append_printf (text, "- and %u lesser ones\n", self->findings->len - shown);

  g_string_append (text, "\nPlan:\n");
}

static int
compare_shares (gconstpointer a, gconstpointer b)
{
  double first = (*(DbaPlanNode *const *) a)->share;
  double second = (*(DbaPlanNode *const *) b)->share;

  return (first < second) - (first > second);
}

/* Keeps a node with those that lead to it, if they fit; failing that, by itself. */
static void
keep (const DbaPlanNode *node, GPtrArray *lines, gboolean *kept, gssize *room)
{
  gssize needed = 0;
  gboolean alone = FALSE;

  for (const DbaPlanNode *at = node; at != NULL && !kept[at->id]; at = at->parent)
    needed += strlen (lines->pdata[at->id]);
  alone = needed > *room;

  for (const DbaPlanNode *at = node; at != NULL && !kept[at->id]; at = alone ? NULL : at->parent)
    if ((gssize) strlen (lines->pdata[at->id]) <= *room)
      {
        *room -= strlen (lines->pdata[at->id]);
        kept[at->id] = TRUE;
      }
}

char *
dba_plan_to_text (const DbaPlan *self, gsize max_bytes)
{
  guint n_nodes = self->nodes->len;
  g_autoptr (GPtrArray) lines = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GPtrArray) heaviest = g_ptr_array_new ();
  g_autofree gboolean *kept = g_new0 (gboolean, n_nodes);
  GString *text = g_string_new (NULL);
  gssize room = G_MAXSSIZE;
  guint n_left_out = 0;

  append_summary (text, self, max_bytes);
  if (max_bytes > 0)
    room = (gssize) max_bytes - (gssize) text->len - CLOSING_BYTES;

  for (guint i = 0; i < n_nodes; i++)
    g_ptr_array_add (lines, describe_node (self->nodes->pdata[i]));
  g_ptr_array_extend (heaviest, self->nodes, NULL, NULL);
  g_ptr_array_sort (heaviest, compare_shares);

  for (guint i = 0; i < MIN (self->findings->len, MAX_FINDINGS); i++)
    keep (g_array_index (self->findings, DbaPlanFinding, i).node, lines, kept, &room);
  for (guint i = 0; i < n_nodes; i++)
    keep (heaviest->pdata[i], lines, kept, &room);

  for (guint i = 0; i < n_nodes; i++)
    if (kept[i])
      g_string_append (text, lines->pdata[i]);
    else
      n_left_out++;
  if (n_left_out > 0)
    g_string_append_printf (text, "(%u lighter steps of %u are left out.)\n", n_left_out, n_nodes);

  return g_string_free (text, FALSE);
}
