/* EXPLAIN QUERY PLAN. Its lines list a query's steps in order; here they become a tree in which
 * rows flow from the leaves to the root, as on the other engines. */

#include "db/dba-plan-build.h"
#include "db/dba-planner.h"

typedef struct
{
  gint64 id;
  gint64 parent;
  char *detail;
} Line;

typedef struct
{
  DbaPlan *plan;
  GArray *lines;
  guint at;
  GString *raw;
  GRegex *scan;
} Reader;

static void
clear_line (gpointer data)
{
  g_free (((Line *) data)->detail);
}

static char *
fetch (GMatchInfo *match, const char *name)
{
  g_autofree char *text = g_match_info_fetch_named (match, name);

  return text != NULL && *text != '\0' ? g_steal_pointer (&text) : NULL;
}

static DbaPlanNode *
read_scan (Reader *self, const char *detail)
{
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *how = NULL;
  g_autofree char *module = NULL;
  gboolean searches = g_str_has_prefix (detail, "SEARCH");
  DbaPlanNode *node = NULL;

  if (!g_regex_match (self->scan, detail, 0, &match))
    return NULL;

  how = fetch (match, "how");
  module = fetch (match, "module");
  node = dba_plan_add_node (self->plan, searches ? DBA_PLAN_INDEX_SCAN : DBA_PLAN_FULL_SCAN,
                            searches ? "Search" : "Scan");
  node->alias = fetch (match, "alias");
  node->index = fetch (match, "index");
  node->index_condition = fetch (match, "condition");
  node->automatic_index = how != NULL && g_str_has_prefix (how, "AUTOMATIC");

  if (how != NULL && strstr (how, "PRIMARY KEY") != NULL)
    node->index = g_strdup ("primary key");
  if (node->automatic_index)
    {
      g_free (node->operation);
      node->operation = g_strdup ("Automatic Index Search");
    }
  if (g_strcmp0 (node->index_condition, "rowid=?") == 0)
    node->estimated_rows = 1;
  if (module != NULL || *node->alias == '(' || strstr (node->alias, "CONSTANT ROW") != NULL)
    node->kind = DBA_PLAN_OTHER_SCAN;

  return node;
}

/* "USE TEMP B-TREE FOR ORDER BY" and its like work on all that came before them. */
static DbaPlanNode *
read_sort (Reader *self, const char *detail)
{
  const char *prefix = "USE TEMP B-TREE FOR ";
  g_autofree char *operation = NULL;

  if (!g_str_has_prefix (detail, prefix))
    return NULL;

  operation = g_strconcat ("Temp B-Tree for ", detail + strlen (prefix), NULL);
  return dba_plan_add_node (
      self->plan, g_str_has_suffix (detail, "ORDER BY") ? DBA_PLAN_SORT : DBA_PLAN_AGGREGATE,
      operation);
}

static DbaPlanNode *
read_other (Reader *self, const char *detail)
{
  gboolean stores = g_str_has_prefix (detail, "MATERIALIZE ");
  DbaPlanNode *node = NULL;

  if (stores || g_str_has_prefix (detail, "CO-ROUTINE "))
    {
      node = dba_plan_add_node (self->plan, stores ? DBA_PLAN_STORE : DBA_PLAN_OTHER,
                                stores ? "Materialize" : "Co-routine");
      node->alias = g_strdup (strchr (detail, ' ') + 1);
      node->role = DBA_PLAN_INIT;
      return node;
    }

  /* The rest are in capitals, and only these two have a name after the words. */
  node = dba_plan_add_node (self->plan, DBA_PLAN_OTHER, detail);
  if (g_str_has_prefix (detail, "BLOOM FILTER") || g_str_has_prefix (detail, "USING "))
    {
      node->role = DBA_PLAN_INIT;
      return node;
    }

  for (char *at = node->operation; *at != '\0'; at++)
    *at = at == node->operation ? *at : g_ascii_tolower (*at);
  if (g_str_has_prefix (detail, "CORRELATED "))
    node->role = DBA_PLAN_SUBQUERY;
  else if (strstr (detail, " SUBQUERY ") != NULL)
    node->role = DBA_PLAN_INIT;

  return node;
}

/* A subquery that is made for one scan becomes that scan's input. */
static void
feed_scan (DbaPlanNode *scan, GPtrArray *aside)
{
  for (guint i = 0; i < aside->len; i++)
    if (g_strcmp0 (((DbaPlanNode *) aside->pdata[i])->alias, scan->alias) == 0)
      {
        DbaPlanNode *source = g_ptr_array_steal_index (aside, i);

        source->role = DBA_PLAN_INPUT;
        scan->kind = DBA_PLAN_OTHER_SCAN;
        dba_plan_node_adopt (scan, source);
        return;
      }
}

/* Scans that follow one another are nested loops, the outermost first. */
static void
join_scans (Reader *self, GPtrArray *inputs)
{
  DbaPlanNode *loop = NULL;

  if (inputs->len < 2)
    return;

  loop = dba_plan_add_node (self->plan, DBA_PLAN_NESTED_LOOP, "Nested Loop");
  for (guint i = 0; i < inputs->len; i++)
    dba_plan_node_adopt (loop, inputs->pdata[i]);
  g_ptr_array_set_size (inputs, 0);
  g_ptr_array_add (inputs, loop);
}

static void
read_block (Reader *self, DbaPlanNode *owner, gint64 id, guint depth)
{
  g_autoptr (GPtrArray) inputs = g_ptr_array_new ();
  g_autoptr (GPtrArray) aside = g_ptr_array_new ();
  gboolean has_scans = FALSE;

  while (self->at < self->lines->len && g_array_index (self->lines, Line, self->at).parent == id)
    {
      const Line *line = &g_array_index (self->lines, Line, self->at++);
      DbaPlanNode *scan = read_scan (self, line->detail);
      DbaPlanNode *sort = read_sort (self, line->detail);
      DbaPlanNode *node = scan ?: sort ?: read_other (self, line->detail);

      g_string_append_printf (self->raw, "%*s%s\n", (int) depth * 2, "", line->detail);
      dba_plan_add_detail (node->details, "detail", line->detail);
      if (depth < DBA_PLAN_MAX_DEPTH)
        read_block (self, node, line->id, depth + 1);

      if (scan != NULL)
        feed_scan (scan, aside);
      if (sort != NULL && inputs->len > 0)
        {
          join_scans (self, inputs);
          dba_plan_node_adopt (sort, g_ptr_array_steal_index (inputs, 0));
        }

      has_scans |= scan != NULL;
      g_ptr_array_add (node->role == DBA_PLAN_INPUT ? inputs : aside, node);
    }

  if (has_scans)
    join_scans (self, inputs);
  g_ptr_array_extend (inputs, aside, NULL, NULL);
  for (guint i = 0; i < inputs->len; i++)
    dba_plan_node_adopt (owner, inputs->pdata[i]);
}

static gint64
read_integer (const DbaCell *cell)
{
  g_autofree char *text = dba_cell_dup_text (cell);

  return g_ascii_strtoll (text ?: "", NULL, 10);
}

static DbaPlan *
read_rows (DbaResult *rows, GError **error)
{
  g_autoptr (DbaPlan) plan = dba_plan_new ("sqlite");
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  g_autoptr (GRegex) scan = g_regex_new (
      "^(?:SCAN|SEARCH) (?<alias>.+?)(?: VIRTUAL TABLE INDEX (?<module>.*?)"
      "|(?: USING (?<how>AUTOMATIC (?:PARTIAL )?COVERING INDEX|(?:INTEGER )?PRIMARY KEY"
      "|(?:COVERING )?INDEX (?<index>.+?))(?: \\((?<condition>.*[?)])\\))?))?(?: LEFT-JOIN)?$",
      G_REGEX_DOTALL, 0, NULL);
  Reader self = { plan, lines, .scan = scan };

  g_return_val_if_fail (dba_result_get_n_columns (rows) == 4, NULL);

  g_array_set_clear_func (lines, clear_line);
  for (guint64 i = 0; i < dba_result_get_n_rows (rows); i++)
    {
      const DbaCell *cells = dba_row_reader_get (reader, i);
      Line line = { read_integer (&cells[0]), read_integer (&cells[1]),
                    g_utf8_make_valid (cells[3].text ?: "", cells[3].length) };

      g_array_append_val (lines, line);
    }

  self.raw = g_string_new (NULL);
  dba_plan_add_node (plan, DBA_PLAN_OTHER, "Query");
  while (self.at < lines->len)
    read_block (&self, plan->nodes->pdata[0], g_array_index (lines, Line, self.at).parent, 0);
  plan->raw = g_string_free (self.raw, FALSE);

  return dba_plan_arrange (plan, error) ? g_steal_pointer (&plan) : NULL;
}

static const char *
get_prefix (DbaSession *session, gboolean analyze)
{
  return "EXPLAIN QUERY PLAN ";
}

const DbaPlanner dba_sqlite_planner = {
  .get_prefix = get_prefix,
  .read_rows = read_rows,
};
