#include "knowledge/dba-insights.h"

#include "base/dba-json.h"
#include "base/dba-markdown.h"
#include "knowledge/dba-catalog-markdown.h"

#include <glib/gi18n.h>

#define MAX_NAMED 6
#define MAX_WAYS_AMONG 4
#define MAX_IN_SENTENCE 6
#define MAX_COMMENT_CHARS 200
#define N_CENTRAL 3

static const struct
{
  const char *id;
  const char *title, *meaning; /* to be translated; the meaning may be NULL */
} parts[] = {
  [DBA_PART_HUB] = { "hub", N_ ("Hub tables"),
                     N_ ("Many tables refer to these, so a change to one reaches far.") },
  [DBA_PART_LINK] = { "link", N_ ("Link tables"),
                      N_ ("Each joins others many to many, so a join through it repeats their "
                          "rows.") },
  [DBA_PART_LOOKUP] = { "lookup", N_ ("Lookup tables"),
                        N_ ("These have few columns, and name the values that others refer to.") },
  [DBA_PART_HISTORY] = { "history", N_ ("History tables"),
                         N_ ("By their names, these record what happened, and keep growing.") },
  [DBA_PART_ORDINARY] = { "ordinary", N_ ("Other related tables"), NULL },
  [DBA_PART_ALONE] = { "alone", N_ ("Tables that stand alone"),
                       N_ ("No key, declared or likely, ties these to another table.") },
  [DBA_PART_VIEW] = { "view", N_ ("Views"), NULL },
};

typedef struct
{
  const DbaInsights *insights;
  DbaCatalog *catalog;
  GPtrArray *named; /* of DbaSummary */
  guint max_items;
  GPtrArray *pieces;
  GString *out;
} Writer;

static void
end_piece (Writer *self)
{
  g_ptr_array_add (self->pieces, g_strdup (self->out->str));
  g_string_truncate (self->out, 0);
}

/* As a list within a sentence. */
static char *
list_tables (Writer *self, GPtrArray *tables)
{
  guint n_listed = MIN (tables->len, MIN (self->max_items, MAX_IN_SENTENCE));
  GString *list = g_string_new (NULL);

  for (guint i = 0; i < n_listed; i++)
    dba_catalog_markdown_append_place (g_string_append (list, i > 0 ? ", " : ""), self->catalog,
                                       tables->pdata[i], NULL);
  if (n_listed < tables->len)
    g_string_append_printf (g_string_append_c (list, ' '),
                            ngettext ("and %'u more", "and %'u more", tables->len - n_listed),
                            tables->len - n_listed);

  return g_string_free (list, FALSE);
}

static void
append_remark (Writer *self, const char *text)
{
  g_autoptr (GString) line = g_string_new (NULL);

  if (text == NULL || *text == '\0')
    return;

  dba_cell_append_display (&(DbaCell){ text, strlen (text), DBA_KIND_TEXT }, line,
                           MAX_COMMENT_CHARS);
  dba_markdown_append_text (g_string_append (self->out, " “"), line->str);
  g_string_append (self->out, "”");
}

static void
append_summary (Writer *self, gconstpointer item)
{
  const DbaSummary *summary = item;
  g_autofree char *targets = list_tables (self, summary->targets);
  g_autofree char *referrers = list_tables (self, summary->referrers);

  dba_catalog_markdown_append_place (self->out, self->catalog, summary->table, NULL);
  if (*targets != '\0' && *referrers != '\0')
    g_string_append_printf (self->out, _ (" refers to %s, and is referred to by %s."), targets,
                            referrers);
  else if (*targets != '\0')
    g_string_append_printf (
        self->out, summary->part == DBA_PART_LINK ? _ (" links %s.") : _ (" refers to %s."),
        targets);
  else if (*referrers != '\0')
    g_string_append_printf (self->out, _ (" is referred to by %s."), referrers);

  append_remark (self, summary->table->comment);
  append_remark (
      self, dba_lessons_get_note (self->insights->lessons, self->catalog, summary->table, NULL));
}

static void
append_end (Writer *self, const DbaTable *table, GPtrArray *columns, gboolean typed)
{
  const DbaTableColumn *column =
      typed && columns->len == 1 ? dba_table_get_column (table, columns->pdata[0]) : NULL;

  dba_catalog_markdown_append_place (self->out, self->catalog, table, columns);
  if (column != NULL)
    dba_markdown_append_text (g_string_append_c (self->out, ' '), column->type);
}

static void
append_link (Writer *self, const DbaJoin *link, gboolean typed)
{
  append_end (self, link->table, link->columns, typed);
  g_string_append (self->out, " → ");
  append_end (self, link->target, link->target_columns, typed);
}

static void
append_step (Writer *self, gconstpointer item)
{
  const DbaJoin *link = item;

  append_link (self, link, FALSE);
  if (link->key == NULL)
    g_string_append_printf (self->out, ", %s", _ ("guessed from the names"));
  else if (link->key->on_delete != NULL)
    g_string_append_printf (self->out, ", ON DELETE %s", link->key->on_delete);
}

static void
append_concern (Writer *self, gconstpointer item)
{
  const DbaConcern *concern = item;

  if (concern->link != NULL)
    append_link (self, concern->link, g_str_equal (concern->kind->id, "mistyped_key"));
  else
    dba_catalog_markdown_append_place (self->out, self->catalog, concern->table, concern->columns);
}

static void
append_items (Writer *self, GPtrArray *items, guint max_items,
              void (*append_item) (Writer *self, gconstpointer item))
{
  for (guint i = 0; i < MIN (items->len, max_items); i++)
    {
      g_string_append (self->out, "- ");
      append_item (self, items->pdata[i]);
      g_string_append_c (self->out, '\n');
    }

  if (items->len > max_items)
    {
      g_string_append_printf (g_string_append (self->out, "- "),
                              ngettext ("and %'u more", "and %'u more", items->len - max_items),
                              items->len - max_items);
      g_string_append_c (self->out, '\n');
    }
  g_string_append_c (self->out, '\n');
}

static void
write_opening (Writer *self)
{
  GPtrArray *summaries = self->insights->summaries->summaries;
  g_autofree char *title =
      g_strdup_printf (_ ("Insights into %s"), dba_guard_get_name (self->insights->guard));
  g_autoptr (GPtrArray) central = g_ptr_array_new ();
  g_autofree char *list = NULL;

  for (guint i = 0; i < summaries->len && central->len < N_CENTRAL; i++)
    {
      const DbaSummary *summary = summaries->pdata[i];

      if (summary->referrers->len > 0 && summary->part != DBA_PART_LOOKUP)
        g_ptr_array_add (central, (gpointer) summary->table);
    }

  dba_markdown_append_text (g_string_append (self->out, "# "), title);
  dba_catalog_markdown_append_summary (g_string_append (self->out, "\n\n"), self->insights->guard,
                                       self->catalog);
  if (central->len > 0)
    g_string_append_printf (self->out, _ ("It is built around %s. "),
                            list = list_tables (self, central));
  g_string_append_printf (self->out, "%s\n\n",
                          _ ("All this is judged from names, types and keys. No rows were read."));
  end_piece (self);
}

static void
write_way (Writer *self, const DbaTable *from, const DbaTable *to)
{
  g_autoptr (GPtrArray) way = dba_summaries_find_way (self->insights->summaries, from, to);
  g_autoptr (GString) start = g_string_new (NULL);
  g_autoptr (GString) end = g_string_new (NULL);

  dba_catalog_markdown_append_place (start, self->catalog, from, NULL);
  dba_catalog_markdown_append_place (end, self->catalog, to, NULL);
  g_string_append_printf (self->out,
                          way != NULL ? _ ("The shortest way from %s to %s:")
                                      : _ ("No keys lead from %s to %s."),
                          start->str, end->str);
  g_string_append (self->out, "\n\n");
  if (way != NULL)
    append_items (self, way, MAX (self->max_items, MAX_IN_SENTENCE), append_step);
}

static void
append_named (Writer *self, gconstpointer item)
{
  const DbaTable *table = ((const DbaSummary *) item)->table;
  guint n_listed = MIN (table->columns->len, 3 * self->max_items);

  append_summary (self, item);
  g_string_append_printf (self->out, "\n  %s ", _ ("Columns:"));
  for (guint i = 0; i < n_listed; i++)
    dba_markdown_append_text (g_string_append (self->out, i > 0 ? ", " : ""),
                              ((DbaTableColumn *) table->columns->pdata[i])->name);
  g_string_append (self->out, n_listed < table->columns->len ? ", …" : "");
}

static void
write_named (Writer *self)
{
  guint n_joined = MIN (self->named->len, MAX_WAYS_AMONG);

  g_string_append_printf (self->out, "## %s\n\n", _ ("The tables in question"));
  append_items (self, self->named, MAX_NAMED, append_named);
  for (guint a = 0; a < n_joined; a++)
    for (guint b = a + 1; b < n_joined; b++)
      write_way (self, ((DbaSummary *) self->named->pdata[a])->table,
                 ((DbaSummary *) self->named->pdata[b])->table);
  end_piece (self);
}

static GPtrArray *
list_part (DbaSummaries *summaries, DbaTablePart part)
{
  GPtrArray *list = g_ptr_array_new ();

  for (guint i = 0; i < summaries->summaries->len; i++)
    if (((DbaSummary *) summaries->summaries->pdata[i])->part == part)
      g_ptr_array_add (list, summaries->summaries->pdata[i]);

  return list;
}

/* Those of the named tables first. */
static GPtrArray *
list_concerns (DbaSummaries *summaries, const DbaConcernKind *kind, GPtrArray *named)
{
  GPtrArray *list = g_ptr_array_new ();
  guint n_named = 0;

  for (guint i = 0; i < summaries->concerns->len; i++)
    {
      DbaConcern *concern = summaries->concerns->pdata[i];

      if (concern->kind != kind)
        continue;
      if (g_ptr_array_find (named, g_hash_table_lookup (summaries->by_table, concern->table), NULL))
        g_ptr_array_insert (list, n_named++, concern);
      else
        g_ptr_array_add (list, concern);
    }

  return list;
}

/* @heading is that of a chapter, which goes before its first topic and is then cleared. */
static void
write_topic (Writer *self, const char **heading, const char *title, const char *reason,
             GPtrArray *items, void (*append_item) (Writer *self, gconstpointer item))
{
  if (items->len == 0)
    return;

  if (*heading != NULL)
    g_string_append_printf (self->out, "## %s\n\n", (const char *) g_steal_pointer (heading));
  g_string_append_printf (self->out, "### %s\n\n", _ (title));
  if (reason != NULL)
    g_string_append_printf (self->out, "%s\n\n", _ (reason));
  append_items (self, items, self->max_items, append_item);
  end_piece (self);
}

static void
write_concerns (Writer *self, const char *heading, gboolean of_security)
{
  for (const DbaConcernKind *kind = dba_concern_kinds_get_all (); kind->id != NULL; kind++)
    if (kind->is_security == of_security)
      {
        g_autoptr (GPtrArray) list = list_concerns (self->insights->summaries, kind, self->named);

        write_topic (self, &heading, kind->title, kind->reason, list, append_concern);
      }

  if (heading == NULL)
    return;

  g_string_append_printf (self->out, "## %s\n\n%s\n\n", heading,
                          _ ("Nothing in the structure stands out."));
  end_piece (self);
}

GPtrArray *
dba_insights_write (const DbaInsights *insights, guint max_items)
{
  DbaSummaries *summaries = insights->summaries;
  g_autoptr (GPtrArray) named = dba_summaries_find_named (summaries, insights->question, MAX_NAMED);
  g_autoptr (GString) out = g_string_new (NULL);
  Writer self = {
    insights, summaries->catalog, named, max_items, g_ptr_array_new_with_free_func (g_free), out
  };
  const char *heading = _ ("Structure");

  write_opening (&self);
  if (named->len > 0)
    write_named (&self);
  for (DbaTablePart part = 0; part < DBA_N_PARTS; part++)
    {
      g_autoptr (GPtrArray) list = list_part (summaries, part);

      write_topic (&self, &heading, parts[part].title, parts[part].meaning, list, append_summary);
    }
  write_concerns (&self, _ ("Security"), TRUE);
  write_concerns (&self, _ ("Design"), FALSE);

  return self.pieces;
}

static void
add_places (JsonObject *object, DbaCatalog *catalog, GPtrArray *concerns, guint max_items)
{
  JsonArray *places = dba_json_add_array (object, "places");

  for (guint i = 0; i < MIN (concerns->len, max_items); i++)
    {
      const DbaConcern *concern = concerns->pdata[i];
      g_autofree char *name = dba_catalog_dup_plain_name (catalog, concern->table);
      JsonObject *place = dba_json_array_add_object (places);
      JsonArray *columns = NULL;

      dba_json_set_string (place, "table", name);
      columns = dba_json_add_array (place, "columns");
      for (guint c = 0; c < concern->columns->len; c++)
        json_array_add_string_element (columns, concern->columns->pdata[c]);
    }
}

JsonObject *
dba_insights_to_json (const DbaInsights *self, guint max_items)
{
  DbaCatalog *catalog = self->summaries->catalog;
  g_autoptr (GPtrArray) named =
      dba_summaries_find_named (self->summaries, self->question, MAX_NAMED);
  JsonObject *object = json_object_new ();
  JsonObject *tables = dba_json_add_object (object, "tables");
  JsonArray *concerns = dba_json_add_array (object, "concerns");

  for (DbaTablePart part = 0; part < DBA_N_PARTS; part++)
    {
      g_autoptr (GPtrArray) list = list_part (self->summaries, part);
      JsonArray *names = dba_json_add_array (tables, parts[part].id);

      for (guint i = 0; i < MIN (list->len, max_items); i++)
        {
          g_autofree char *name =
              dba_catalog_dup_plain_name (catalog, ((DbaSummary *) list->pdata[i])->table);

          json_array_add_string_element (names, name);
        }
    }

  for (const DbaConcernKind *kind = dba_concern_kinds_get_all (); kind->id != NULL; kind++)
    {
      g_autoptr (GPtrArray) list = list_concerns (self->summaries, kind, named);
      JsonObject *concern = list->len > 0 ? dba_json_array_add_object (concerns) : NULL;

      if (concern == NULL)
        continue;

      dba_json_set_string (concern, "kind", kind->id);
      dba_json_set_string (concern, "area", kind->is_security ? "security" : "design");
      json_object_set_int_member (concern, "count", list->len);
      add_places (concern, catalog, list, max_items);
    }

  return object;
}
