/* PostgreSQL gives each node's work together with its children's. A CTE or an init plan is listed
 * under the node that owns it, but runs inside whichever node first wants its rows, so its work is
 * taken off that one. */

#include "engines/postgres/dba-postgres-own-work.h"

#include "db/dba-plan-build.h"

#define FIGURE(node, offset) G_STRUCT_MEMBER (double, node, offset)

/* Looking for an init plan's readers takes a walk of its owner's nodes. With thousands of them in
 * one plan that is given up, and the owner is charged. */
#define MAX_VISITS 2000000

static const char *
get_detail (const DbaPlanNode *node, const char *name)
{
  for (guint i = 0; i < node->details->len; i++)
    if (g_str_equal (g_array_index (node->details, DbaPlanDetail, i).name, name))
      return g_array_index (node->details, DbaPlanDetail, i).value;

  return NULL;
}

static gboolean
is_cte (const DbaPlanNode *node)
{
  return node->role == DBA_PLAN_INIT && g_str_has_prefix (node->label ?: "", "CTE ");
}

/* Up to PostgreSQL 16 "InitPlan 1 (returns $0,$1)" is read as $0; since, as (InitPlan 1).col1. */
static GStrv
list_marks (const DbaPlanNode *init)
{
  const char *label = init->label ?: "";
  g_autofree char *list = NULL;

  if (strchr (label, '$') == NULL)
    return g_strdupv ((char *[]){ *label != '\0' ? (char *) label : NULL, NULL });

  list = g_strdup (strchr (label, '$'));
  return g_strsplit (g_strdelimit (list, ")", '\0'), ",", 8);
}

static gboolean
mentions (const char *text, GStrv marks)
{
  for (; text != NULL && *marks != NULL; marks++)
    for (const char *at = text; **marks != '\0' && (at = strstr (at, *marks)) != NULL; at++)
      if (!g_ascii_isdigit (at[strlen (*marks)]))
        return TRUE;

  return FALSE;
}

static gboolean
uses (const DbaPlanNode *node, GStrv marks)
{
  for (guint i = 0; i < node->details->len; i++)
    if (mentions (g_array_index (node->details, DbaPlanDetail, i).value, marks))
      return TRUE;

  return FALSE;
}

typedef struct
{
  const DbaPlanNode *init;
  GStrv marks;
  GPtrArray *readers;
  GPtrArray *others;
  guint *n_visits;
} Search;

static gboolean
declares_namesake (const DbaPlanNode *node, const DbaPlanNode *cte)
{
  for (guint i = 0; i < node->children->len; i++)
    {
      const DbaPlanNode *child = node->children->pdata[i];

      if (child != cte && is_cte (child) && g_str_equal (child->label, cte->label))
        return TRUE;
    }

  return FALSE;
}

static void
find_readers (Search *search, DbaPlanNode *node)
{
  *search->n_visits += 1 + node->details->len;
  if (node == search->init || node->loops == 0)
    return;

  if (is_cte (search->init))
    {
      if (node != search->init->parent && declares_namesake (node, search->init))
        return;
      if (g_strcmp0 (get_detail (node, "CTE Name"), search->init->label + strlen ("CTE ")) == 0)
        g_ptr_array_add (search->readers, node);
    }
  else
    {
      g_ptr_array_add (uses (node, search->marks) ? search->readers : search->others, node);

      /* A Gather works the value out before it starts its workers. */
      if (mentions (get_detail (node, "Params Evaluated"), search->marks))
        return;
    }

  for (guint i = 0; i < node->children->len; i++)
    find_readers (search, node->children->pdata[i]);
}

static int
compare_figures (gconstpointer a, gconstpointer b, gpointer offset)
{
  double first = dba_plan_or_zero (FIGURE (*(gpointer const *) a, GPOINTER_TO_SIZE (offset)));
  double second = dba_plan_or_zero (FIGURE (*(gpointer const *) b, GPOINTER_TO_SIZE (offset)));

  return (first < second) - (first > second);
}

/* The reader that had to wait for the rows is the one with the most work unaccounted for.
 * Returns: what none of them had room for. */
static double
charge (GPtrArray *nodes, gsize own, double work)
{
  g_ptr_array_sort_with_data (nodes, compare_figures, GSIZE_TO_POINTER (own));
  for (guint i = 0; i < nodes->len && work > 0; i++)
    {
      double taken = MIN (work, dba_plan_or_zero (FIGURE (nodes->pdata[i], own)));

      FIGURE (nodes->pdata[i], own) -= taken;
      work -= taken;
    }

  return work;
}

/* Without VERBOSE a select list is not printed, so an init plan's reader may be unknown. A CTE that
 * nothing reads is a write, which runs after the root has finished. */
static void
charge_init (Search *search, gsize own, double work)
{
  DbaPlanNode *owner = search->init->parent;

  work = charge (search->readers, own, work);
  if (work <= 0 || is_cte (search->init))
    return;

  if (FIGURE (owner, own) >= work)
    FIGURE (owner, own) -= work;
  else
    charge (search->others, own, work);
}

/* A loop's time is rounded to a microsecond, and workers overlap their leader, so children may add
 * up to more than their parent. The larger of the two is what the next node up has waited for. */
static double *
subtract_inputs (DbaPlan *plan, gsize total, gsize own)
{
  double *waited = g_new0 (double, plan->nodes->len);

  for (guint i = plan->nodes->len; i-- > 0;)
    {
      DbaPlanNode *node = plan->nodes->pdata[i];
      double whole = FIGURE (node, total);

      FIGURE (node, own) = isnan (whole) ? NAN : MAX (whole - waited[i], 0);
      waited[i] = MAX (dba_plan_or_zero (whole), waited[i]);
      if (node->parent != NULL && node->role != DBA_PLAN_INIT)
        waited[node->parent->id] += waited[i];
    }

  return waited;
}

/* The planner adds an init plan's cost to its owner. A limit costs less than its input. */
static void
find_own_cost (DbaPlanNode *node)
{
  node->self_cost = node->total_cost;
  for (guint i = 0; i < node->children->len; i++)
    node->self_cost -= dba_plan_or_zero (((DbaPlanNode *) node->children->pdata[i])->total_cost);
  if (node->self_cost < 0)
    node->self_cost = 0;
}

void
dba_postgres_find_own_work (DbaPlan *plan)
{
  const gsize time = offsetof (DbaPlanNode, self_ms);
  const gsize buffers = offsetof (DbaPlanNode, self_buffers);
  const gsize reads = offsetof (DbaPlanNode, buffers_read);
  g_autofree double *all_time = subtract_inputs (plan, offsetof (DbaPlanNode, total_ms), time);
  g_autofree double *all_buffers = subtract_inputs (plan, offsetof (DbaPlanNode, buffers), buffers);
  g_autofree double *all_reads = subtract_inputs (plan, reads, reads);
  guint n_visits = 0;

  for (guint i = 0; i < plan->nodes->len; i++)
    {
      DbaPlanNode *node = plan->nodes->pdata[i];

      find_own_cost (node);
      if (node->role == DBA_PLAN_INIT && node->parent != NULL && node->loops > 0)
        {
          g_auto (GStrv) marks = list_marks (node);
          g_autoptr (GPtrArray) readers = g_ptr_array_new ();
          g_autoptr (GPtrArray) others = g_ptr_array_new ();
          Search search = { node, marks, readers, others, &n_visits };

          if (n_visits < MAX_VISITS)
            find_readers (&search, node->parent);
          else
            g_ptr_array_add (readers, node->parent);
          charge_init (&search, time, all_time[i]);
          charge_init (&search, buffers, all_buffers[i]);
          charge_init (&search, reads, all_reads[i]);
        }
    }
}
