/* The data dictionary as Markdown. */

#include "knowledge/dba-dictionary.h"

#include "base/dba-json.h"
#include "base/dba-markdown.h"
#include "knowledge/dba-catalog-markdown.h"
#include "knowledge/dba-joins.h"
#include "knowledge/dba-lessons.h"

#include <glib/gi18n.h>

struct _DbaDictionary
{
  DbaGuard *guard;
  DbaCatalog *catalog;
  DbaLessons *lessons; /* NULL if they cannot be read, which costs only the notes */
  DbaJoins *joins;
  GHashTable *triggers; /* DbaTable -> an array of DbaRoutine */
  gboolean for_model;
};

static void
find_triggers (DbaDictionary *self)
{
  self->triggers = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  for (guint i = 0; i < self->catalog->routines->len; i++)
    {
      DbaRoutine *routine = self->catalog->routines->pdata[i];
      const DbaTable *table = NULL;

      if (routine->table == NULL)
        continue;

      table = dba_catalog_get_table (self->catalog, routine->schema, routine->table);
      if (!g_hash_table_contains (self->triggers, table))
        g_hash_table_insert (self->triggers, (gpointer) table, g_ptr_array_new ());
      g_ptr_array_add (g_hash_table_lookup (self->triggers, table), routine);
    }
}

DbaDictionary *
dba_dictionary_new (DbaGuard *guard, DbaCatalog *catalog, gboolean for_model,
                    GCancellable *cancellable)
{
  DbaDictionary *self = g_new0 (DbaDictionary, 1);

  self->guard = g_object_ref (guard);
  self->catalog = dba_catalog_ref (catalog);
  self->lessons = for_model ? dba_lessons_load_visible (guard, cancellable, NULL)
                            : dba_lessons_load (guard, NULL);
  self->joins = dba_joins_new (catalog);
  self->for_model = for_model;
  find_triggers (self);

  return self;
}

void
dba_dictionary_free (DbaDictionary *self)
{
  g_hash_table_unref (self->triggers);
  dba_joins_unref (self->joins);
  g_clear_pointer (&self->lessons, dba_lessons_unref);
  dba_catalog_unref (self->catalog);
  g_object_unref (self->guard);
  g_free (self);
}

void
dba_dictionary_append_opening (DbaDictionary *self, GString *out)
{
  GPtrArray *terms = self->lessons != NULL ? self->lessons->of_kind[DBA_LESSON_TERM] : NULL;
  g_autofree char *title =
      g_strdup_printf (_ ("Data Dictionary of %s"), dba_guard_get_name (self->guard));

  dba_markdown_append_text (g_string_append (out, "# "), title);
  dba_catalog_markdown_append_summary (g_string_append (out, "\n\n"), self->guard, self->catalog);

  /* A model is given the terms that bear on its question. */
  if (terms == NULL || terms->len == 0 || self->for_model)
    return;

  g_string_append_printf (out, "### %s\n\n", _ ("Glossary"));
  for (guint i = 0; i < terms->len; i++)
    {
      const DbaLesson *term = terms->pdata[i];

      dba_markdown_append_code (g_string_append (out, "- "), term->subject);
      dba_markdown_append_text (g_string_append (out, ": "), term->text);
      g_string_append_c (out, '\n');
    }
  g_string_append_c (out, '\n');
}

static void
append_facts (GString *out, const DbaTable *table)
{
  static const char *const kinds[] = {
    [DBA_TABLE_TABLE] = N_ ("Table"),
    [DBA_TABLE_VIEW] = N_ ("View"),
    [DBA_TABLE_MATERIALIZED_VIEW] = N_ ("Materialized view"),
    [DBA_TABLE_FOREIGN] = N_ ("Foreign table"),
  };
  guint n_columns = table->columns->len;

  g_string_append_printf (out, "*%s · ", _ (kinds[table->kind]));
  g_string_append_printf (out, ngettext ("%u column", "%u columns", n_columns), n_columns);
  if (table->row_estimate > 0)
    g_string_append_printf (g_string_append (out, " · "),
                            ngettext ("about %'ld row", "about %'ld rows", table->row_estimate),
                            (long) table->row_estimate);
  g_string_append (out, "*\n\n");
}

static gboolean
is_unique (const DbaTable *table, const char *column)
{
  for (guint i = 0; i < table->indexes->len; i++)
    {
      const DbaIndex *index = table->indexes->pdata[i];

      /* A partial index holds only of some rows. */
      if (index->unique && index->columns->len == 1
          && g_str_equal (index->columns->pdata[0], column)
          && strcasestr (index->definition ?: "", "WHERE") == NULL)
        return TRUE;
    }

  return FALSE;
}

static GString *
separate (GString *list, const char *separator)
{
  return g_string_append (list, list->len > 0 ? separator : "");
}

static void
write_name (DbaDictionary *self, GString *cell, const DbaTable *table, const DbaTableColumn *column)
{
  dba_markdown_append_cell_code (cell, column->name);
}

static void
write_type (DbaDictionary *self, GString *cell, const DbaTable *table, const DbaTableColumn *column)
{
  dba_markdown_append_text (cell, column->type);
}

static void
write_constraints (DbaDictionary *self, GString *cell, const DbaTable *table,
                   const DbaTableColumn *column)
{
  if (column->primary_key)
    g_string_append (cell, _ ("primary key"));
  if (dba_table_is_foreign_key (table, column->name))
    g_string_append (separate (cell, ", "), _ ("foreign key"));
  if (!column->primary_key && is_unique (table, column->name))
    g_string_append (separate (cell, ", "), _ ("unique"));
  if (!column->primary_key && !column->nullable)
    g_string_append (separate (cell, ", "), _ ("not null"));
  if (column->generated)
    g_string_append (separate (cell, ", "), _ ("generated"));
}

/* The default of a personal column is one of its values. */
static void
write_default (DbaDictionary *self, GString *cell, const DbaTable *table,
               const DbaTableColumn *column)
{
  if (column->default_value != NULL
      && !(self->for_model && dba_guard_is_masked (self->guard, table, column->name)))
    dba_markdown_append_cell_code (cell, column->default_value);
}

static void
write_description (DbaDictionary *self, GString *cell, const DbaTable *table,
                   const DbaTableColumn *column)
{
  const char *note = dba_lessons_get_note (self->lessons, self->catalog, table, column->name);

  dba_markdown_append_text (cell, column->comment ?: "");
  if (note != NULL)
    dba_markdown_append_text (separate (cell, " — "), note);
}

static const struct
{
  const char *title;
  void (*write) (DbaDictionary *self, GString *cell, const DbaTable *table,
                 const DbaTableColumn *column);
} fields[] = {
  { N_ ("Column"), write_name },
  { N_ ("Type"), write_type },
  { N_ ("Constraints"), write_constraints },
  { N_ ("Default"), write_default },
  { N_ ("Description"), write_description },
};

/* A field that is empty for every column is left out. */
static void
append_columns (DbaDictionary *self, GString *out, const DbaTable *table)
{
  const guint n_fields = G_N_ELEMENTS (fields);
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  gboolean used[G_N_ELEMENTS (fields)] = { FALSE };

  if (table->columns->len == 0)
    return;

  for (guint i = 0; i < n_fields; i++)
    g_ptr_array_add (cells, g_strdup (_ (fields[i].title)));
  for (guint i = 0; i < n_fields; i++)
    g_ptr_array_add (cells, g_strdup (":--"));
  for (guint i = 0; i < n_fields * table->columns->len; i++)
    {
      GString *cell = g_string_new (NULL);

      fields[i % n_fields].write (self, cell, table, table->columns->pdata[i / n_fields]);
      used[i % n_fields] |= cell->len > 0;
      g_ptr_array_add (cells, g_string_free (cell, FALSE));
    }

  for (guint i = 0; i < cells->len; i++)
    {
      if (used[i % n_fields])
        g_string_append_c (g_string_append (g_string_append (out, "| "), cells->pdata[i]), ' ');
      if (i % n_fields == n_fields - 1)
        g_string_append (out, "|\n");
    }
  g_string_append_c (out, '\n');
}

static void
append_index (DbaDictionary *self, GString *out, gconstpointer item)
{
  const DbaIndex *index = item;

  for (guint i = 0; i < index->columns->len; i++)
    dba_markdown_append_code (g_string_append (out, i > 0 ? ", " : ""), index->columns->pdata[i]);
  dba_markdown_append_text (g_string_append (out, " — "), index->name);
  if (index->primary || index->unique)
    g_string_append_printf (out, ", %s", index->primary ? _ ("primary key") : _ ("unique"));
}

static void
append_link (DbaDictionary *self, GString *out, gconstpointer item)
{
  const DbaJoin *link = item;

  dba_catalog_markdown_append_place (out, self->catalog, link->table, link->columns);
  g_string_append (out, " → ");
  dba_catalog_markdown_append_place (out, self->catalog, link->target, link->target_columns);

  if (link->key == NULL)
    g_string_append_printf (out, ", %s", _ ("guessed from the names"));
  if (link->key != NULL && link->key->on_delete != NULL)
    g_string_append_printf (out, ", ON DELETE %s", link->key->on_delete);
  if (link->key != NULL && link->key->on_update != NULL)
    g_string_append_printf (out, ", ON UPDATE %s", link->key->on_update);
}

/* Without its body, which can name tables that are out of scope. */
static void
append_trigger (DbaDictionary *self, GString *out, gconstpointer item)
{
  const DbaRoutine *trigger = item;

  dba_markdown_append_code (out, trigger->name);
  if (trigger->signature != NULL && *trigger->signature != '\0')
    dba_markdown_append_text (g_string_append (out, " — "), trigger->signature);
}

static void
append_list (DbaDictionary *self, GString *out, const char *title, GPtrArray *items,
             void (*append_item) (DbaDictionary *self, GString *out, gconstpointer item))
{
  if (items == NULL || items->len == 0)
    return;

  g_string_append_printf (out, "### %s\n\n", title);
  for (guint i = 0; i < items->len; i++)
    {
      append_item (self, g_string_append (out, "- "), items->pdata[i]);
      g_string_append_c (out, '\n');
    }
  g_string_append_c (out, '\n');
}

void
dba_dictionary_append_table (DbaDictionary *self, GString *out, const DbaTable *table)
{
  g_autofree char *name = dba_catalog_dup_plain_name (self->catalog, table);

  dba_markdown_append_text (g_string_append (out, "## "), name);
  append_facts (g_string_append (out, "\n\n"), table);
  dba_catalog_markdown_append_paragraphs (out, table->comment);
  dba_catalog_markdown_append_paragraphs (
      out, dba_lessons_get_note (self->lessons, self->catalog, table, NULL));

  append_columns (self, out, table);
  append_list (self, out, _ ("Indexes"), table->indexes, append_index);
  append_list (self, out, _ ("Refers to"), dba_joins_get_from (self->joins, table), append_link);
  append_list (self, out, _ ("Referred to by"), dba_joins_get_to (self->joins, table), append_link);
  append_list (self, out, _ ("Triggers"), g_hash_table_lookup (self->triggers, table),
               append_trigger);

  /* A view's filters may spell out the values of masked columns. */
  if ((table->kind == DBA_TABLE_VIEW || table->kind == DBA_TABLE_MATERIALIZED_VIEW)
      && !self->for_model && table->definition != NULL && *table->definition != '\0')
    dba_markdown_append_block (out, "sql", table->definition);
}

char *
dba_dictionary_dup_documentation (DbaGuard *guard, DbaCatalog *catalog, GPtrArray *tables)
{
  g_autoptr (DbaDictionary) self = dba_dictionary_new (guard, catalog, FALSE, NULL);
  GString *out = g_string_new (NULL);

  if (tables == NULL)
    {
      dba_dictionary_append_opening (self, out);
      tables = catalog->tables;
    }
  for (guint i = 0; i < tables->len; i++)
    dba_dictionary_append_table (self, out, tables->pdata[i]);

  /* Every piece ends in an empty line. */
  return g_string_free (g_string_truncate (out, out->len - (out->len > 0)), FALSE);
}

GPtrArray *
dba_dictionary_find_tables (DbaCatalog *catalog, const char *const *names, GError **error)
{
  g_autoptr (GPtrArray) tables = NULL;

  if (names == NULL || names[0] == NULL)
    return g_ptr_array_ref (catalog->tables);

  tables = g_ptr_array_new ();
  for (; *names != NULL; names++)
    {
      const DbaTable *table = dba_catalog_find_table (catalog, *names, error);

      if (table == NULL)
        return NULL;
      if (!g_ptr_array_find (tables, table, NULL))
        g_ptr_array_add (tables, (gpointer) table);
    }

  return g_steal_pointer (&tables);
}

JsonObject *
dba_dictionary_new_tab (DbaCatalog *catalog, GPtrArray *tables)
{
  JsonObject *tab = json_object_new ();
  g_auto (GStrv) names = NULL;
  g_autofree char *key = NULL;
  g_autofree char *title = NULL;

  dba_json_set_string (tab, "kind", "document");
  dba_json_set_string (tab, "title", _ ("Data Dictionary"));
  if (tables == catalog->tables)
    return tab;

  names = g_new0 (char *, tables->len + 1);
  for (guint i = 0; i < tables->len; i++)
    names[i] = dba_catalog_dup_table_name (catalog, tables->pdata[i]);
  key = g_strjoinv (", ", names);
  title = g_strdup_printf (_ ("About %s"), key);
  dba_json_set_strv (tab, "tables", (const char *const *) names);
  dba_json_set_string (tab, "key", key);
  dba_json_set_string (tab, "title", title);

  return tab;
}
