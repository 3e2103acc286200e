#include "ui/diagram/dba-diagram.h"

#include "ui/schema/dba-schema-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_ROWS 20
#define ROWS_INSET 4.0
#define MIN_WIDTH 140.0
#define MAX_WIDTH 300.0
#define NAME_TYPE_GAP 14.0

static const DbaTable *
get_target (DbaCatalog *catalog, const DbaForeignKey *key)
{
  return dba_catalog_get_table (catalog, key->target_schema, key->target_table);
}

static gboolean
refers_to (DbaCatalog *catalog, const DbaTable *table, const DbaTable *target)
{
  for (guint i = 0; i < table->foreign_keys->len; i++)
    if (get_target (catalog, table->foreign_keys->pdata[i]) == target)
      return TRUE;

  return FALSE;
}

static void
box_clear (gpointer data)
{
  DbaBox *box = data;

  g_free (box->title);
  g_ptr_array_unref (box->columns);
  g_ptr_array_unref (box->pointers);
}

static void
edge_clear (gpointer edge)
{
  g_clear_pointer (&((DbaEdge *) edge)->lanes, g_array_unref);
}

static char *
dup_title (DbaDiagram *self, const char *schema, const char *name)
{
  return g_strcmp0 (schema, self->home) == 0 ? g_strdup (name)
                                             : g_strjoin (".", schema, name, NULL);
}

static void
add_boxes (DbaDiagram *self, const char *schema, const DbaTable *focus)
{
  DbaCatalog *catalog = self->catalog;

  for (guint i = 0; i < catalog->tables->len; i++)
    {
      const DbaTable *table = catalog->tables->pdata[i];
      DbaBox box = { table };

      if (focus != NULL && table == focus)
        self->focus = self->boxes->len;
      else if (focus != NULL
                   ? !refers_to (catalog, table, focus) && !refers_to (catalog, focus, table)
                   : dba_table_is_view (table)
                         || (schema != NULL && !g_str_equal (table->schema, schema)))
        continue;

      box.title = dup_title (self, table->schema, table->name);
      box.pointers = g_ptr_array_new_with_free_func (g_free);
      box.columns = g_ptr_array_new ();
      g_array_append_val (self->boxes, box);
    }
}

static void
add_edges (DbaDiagram *self)
{
  g_autoptr (GHashTable) indexes = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->boxes->len; i++)
    g_hash_table_insert (indexes, (gpointer) DBA_BOX (self, i)->table, GUINT_TO_POINTER (i));

  for (guint i = 0; i < self->boxes->len; i++)
    for (guint j = 0; j < DBA_BOX (self, i)->table->foreign_keys->len; j++)
      {
        DbaForeignKey *key = DBA_BOX (self, i)->table->foreign_keys->pdata[j];
        gpointer to = NULL;

        if (g_hash_table_lookup_extended (indexes, get_target (self->catalog, key), NULL, &to))
          {
            DbaEdge edge = { i, GPOINTER_TO_UINT (to) };

            edge.is_distant = !g_str_equal (DBA_BOX (self, i)->table->schema,
                                            DBA_BOX (self, edge.to)->table->schema);
            g_array_append_val (self->edges, edge);
            g_ptr_array_add (self->keys, key);
          }
      }
}

static const DbaTableColumn *
get_first_column (const DbaBox *box, GPtrArray *names)
{
  return names->len > 0 ? dba_table_get_column (box->table, names->pdata[0]) : NULL;
}

/* Key columns and those in @targets always show; the others do while there is room. */
static void
choose_columns (DbaBox *box, GHashTable *targets, DbaDetail detail)
{
  GPtrArray *columns = box->table->columns;
  guint room = detail == DBA_DETAIL_KEYS ? 0 : columns->len == MAX_ROWS + 1 ? G_MAXUINT : MAX_ROWS;

  for (guint i = 0; i < columns->len; i++)
    {
      DbaTableColumn *column = columns->pdata[i];

      if (i < room || column->primary_key || g_hash_table_contains (targets, column)
          || dba_table_get_column_key (box->table, column->name) != NULL)
        g_ptr_array_add (box->columns, column);
    }
  box->n_more = columns->len - box->columns->len;
}

static float
get_port (const DbaBox *box, GPtrArray *names)
{
  guint row = 0;

  return g_ptr_array_find (box->columns, get_first_column (box, names), &row)
             ? dba_box_get_row_y (row)
             : DBA_BOX_HEADER / 2;
}

static void
add_rows (DbaDiagram *self, DbaDetail detail)
{
  g_autoptr (GHashTable) targets = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < self->edges->len; i++)
    g_hash_table_add (targets, (gpointer) get_first_column (
                                   DBA_BOX (self, DBA_EDGE (self->edges, i)->to),
                                   ((DbaForeignKey *) self->keys->pdata[i])->target_columns));
  for (guint i = 0; detail != DBA_DETAIL_NAMES && i < self->boxes->len; i++)
    choose_columns (DBA_BOX (self, i), targets, detail);

  for (guint i = 0; i < self->edges->len; i++)
    {
      const DbaForeignKey *key = self->keys->pdata[i];
      DbaEdge *edge = DBA_EDGE (self->edges, i);

      edge->from_y = get_port (DBA_BOX (self, edge->from), key->columns);
      edge->to_y = get_port (DBA_BOX (self, edge->to), key->target_columns);
    }
}

/* Every foreign key gets one, until drop_pointers() finds that it has a line. */
static void
add_pointers (DbaDiagram *self, DbaBox *box)
{
  for (guint i = 0; i < box->columns->len; i++)
    {
      const DbaTableColumn *column = box->columns->pdata[i];
      const DbaForeignKey *key = dba_table_get_column_key (box->table, column->name);
      g_autofree char *title = key ? dup_title (self, key->target_schema, key->target_table) : NULL;

      g_ptr_array_add (box->pointers, title != NULL ? g_strconcat ("→ ", title, NULL) : NULL);
    }
}

/* Before the layout, lines are sure only in a diagram that it need not cut into parts. */
static void
drop_pointers (DbaDiagram *self, gboolean is_laid_out)
{
  for (guint i = 0; i < self->edges->len; i++)
    {
      const DbaEdge *edge = DBA_EDGE (self->edges, i);
      DbaBox *box = DBA_BOX (self, edge->from);

      if (is_laid_out ? edge->lanes == NULL && edge->from != edge->to
                      : self->boxes->len > DBA_MAX_LAYERED)
        continue;

      for (guint j = 0; j < box->columns->len; j++)
        if (dba_table_get_column_key (box->table, ((DbaTableColumn *) box->columns->pdata[j])->name)
            == self->keys->pdata[i])
          g_clear_pointer (&box->pointers->pdata[j], g_free);
    }
}

/* Names and types repeat from table to table, and Pango is the slow part of a large diagram. */
static int
measure (DbaPen *pen, GHashTable *known, const char *text)
{
  gpointer width = NULL;

  if (!g_hash_table_lookup_extended (known, text, NULL, &width))
    {
      width = GINT_TO_POINTER ((int) ceil (dba_pen_measure (pen, text)));
      g_hash_table_insert (known, (gpointer) text, width);
    }

  return GPOINTER_TO_INT (width);
}

static void
add_frames (DbaDiagram *self, const DbaInk *ink, GCancellable *cancellable)
{
  g_autoptr (DbaPen) title_pen = dba_pen_new (NULL, ink), pen = dba_pen_new (NULL, ink);
  g_autoptr (GHashTable) known = g_hash_table_new (g_str_hash, g_str_equal);

  dba_pen_set_font (title_pen, DBA_BOX_FONT, TRUE);
  dba_pen_set_font (pen, DBA_BOX_FONT, FALSE);
  for (guint i = 0; i < self->boxes->len && !g_cancellable_is_cancelled (cancellable); i++)
    {
      const DbaBox *box = DBA_BOX (self, i);
      guint n_rows = box->columns->len + (box->n_more > 0);
      double width = dba_pen_measure (title_pen, box->title);
      graphene_rect_t frame = { 0 };

      for (guint j = 0; j < box->columns->len; j++)
        {
          const DbaTableColumn *column = box->columns->pdata[j];
          double type = MAX (measure (pen, known, column->type),
                             measure (pen, known, box->pointers->pdata[j] ?: ""))
                        * DBA_BOX_SMALL_FONT / DBA_BOX_FONT;

          width = MAX (width,
                       DBA_BOX_BADGE + measure (pen, known, column->name) + NAME_TYPE_GAP + type);
        }
      frame.size.width = CLAMP (ceil (width / 10) * 10 + 2 * DBA_BOX_PADDING, MIN_WIDTH, MAX_WIDTH);
      frame.size.height = DBA_BOX_HEADER + (n_rows > 0 ? n_rows * DBA_BOX_ROW + 2 * ROWS_INSET : 0);
      g_array_append_val (self->frames, frame);
    }
}

DbaDiagram *
dba_diagram_new (DbaCatalog *catalog, const char *schema, const DbaTable *focus, DbaDetail detail,
                 const DbaInk *ink, GCancellable *cancellable)
{
  g_autoptr (DbaDiagram) self = g_atomic_rc_box_new0 (DbaDiagram);

  self->catalog = dba_catalog_ref (catalog);
  self->boxes = g_array_new (FALSE, FALSE, sizeof (DbaBox));
  self->frames = g_array_new (FALSE, FALSE, sizeof (graphene_rect_t));
  self->edges = g_array_new (FALSE, FALSE, sizeof (DbaEdge));
  self->keys = g_ptr_array_new ();
  self->focus = -1;
  self->home = g_strdup (focus != NULL ? focus->schema : schema ?: catalog->default_schema);
  g_array_set_clear_func (self->boxes, box_clear);
  g_array_set_clear_func (self->edges, edge_clear);

  add_boxes (self, schema, focus);
  add_edges (self);
  add_rows (self, detail);
  for (guint i = 0; i < self->boxes->len; i++)
    add_pointers (self, DBA_BOX (self, i));
  drop_pointers (self, FALSE);
  add_frames (self, ink, cancellable);
  if (g_cancellable_is_cancelled (cancellable))
    return NULL;

  dba_layout_arrange (self->frames, self->edges);
  drop_pointers (self, TRUE);

  return g_steal_pointer (&self);
}

DbaDiagram *
dba_diagram_ref (DbaDiagram *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
diagram_clear (gpointer data)
{
  DbaDiagram *self = data;

  g_array_unref (self->boxes);
  g_array_unref (self->frames);
  g_array_unref (self->edges);
  g_ptr_array_unref (self->keys);
  dba_catalog_unref (self->catalog);
  g_free (self->home);
}

void
dba_diagram_unref (DbaDiagram *self)
{
  g_atomic_rc_box_release_full (self, diagram_clear);
}

float
dba_box_get_row_y (guint row)
{
  return DBA_BOX_HEADER + ROWS_INSET + (row + 0.5) * DBA_BOX_ROW;
}

int
dba_diagram_find (DbaDiagram *self, const char *text)
{
  g_autofree char *wanted = g_strstrip (g_utf8_casefold (text, -1));
  gsize shortest = G_MAXSIZE;
  int found = -1;

  for (guint i = 0; wanted[0] != '\0' && i < self->boxes->len; i++)
    {
      g_autofree char *title = g_utf8_casefold (DBA_BOX (self, i)->title, -1);

      if (strstr (title, wanted) != NULL && strlen (title) < shortest)
        {
          shortest = strlen (title);
          found = i;
        }
    }

  return found;
}

char *
dba_diagram_describe_box (DbaDiagram *self, guint index)
{
  g_autofree char *summary = dba_table_dup_summary (DBA_BOX (self, index)->table);
  GString *text = g_string_new (DBA_BOX (self, index)->title);

  g_string_append_printf (text, "\n%s", summary);
  for (guint i = 0; i < self->edges->len; i++)
    {
      const DbaEdge *edge = DBA_EDGE (self->edges, i);

      if (edge->from == index)
        {
          g_autofree char *columns =
              dba_names_join (((DbaForeignKey *) self->keys->pdata[i])->columns);

          g_string_append_c (text, '\n');
          g_string_append_printf (text, _ ("%s refers to %s"), columns,
                                  DBA_BOX (self, edge->to)->title);
        }
    }

  return g_string_free (text, FALSE);
}
