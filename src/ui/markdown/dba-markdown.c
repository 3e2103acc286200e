#include "ui/markdown/dba-markdown.h"

#include "ui/markdown/dba-markdown-inline.h"

#include <cmark-gfm-core-extensions.h>
#include <string.h>

#define MAX_CODE_BYTES 1500
#define MAX_TABLE_CELLS 24

typedef struct
{
  GPtrArray *blocks;
  GArray *numbers; /* of int: the next number of each open list, or -1 for bullets */
  const char *markdown;
  GArray *marks; /* or NULL */
  guint n_quotes;
  char *marker; /* of the item that has no block yet */
} Builder;

static void
block_clear (gpointer data)
{
  DbaBlock *self = data;

  g_free (self->marker);
  g_free (self->text);
  g_free (self->language);
  g_free (self->code);
  g_clear_pointer (&self->columns, g_array_unref);
  g_clear_pointer (&self->cells, g_ptr_array_unref);
}

DbaBlock *
dba_block_ref (DbaBlock *self)
{
  return g_atomic_rc_box_acquire (self);
}

void
dba_block_unref (DbaBlock *self)
{
  g_atomic_rc_box_release_full (self, block_clear);
}

static gboolean
tables_equal (const DbaBlock *a, const DbaBlock *b)
{
  if (a->cells->len != b->cells->len || a->columns->len != b->columns->len)
    return FALSE;

  for (guint i = 0; i < a->columns->len; i++)
    {
      const DbaBlockColumn *left = &g_array_index (a->columns, DbaBlockColumn, i);
      const DbaBlockColumn *right = &g_array_index (b->columns, DbaBlockColumn, i);

      if (left->xalign != right->xalign || left->n_chars != right->n_chars
          || left->n_word_chars != right->n_word_chars)
        return FALSE;
    }

  for (guint i = 0; i < a->cells->len; i++)
    if (!g_str_equal (a->cells->pdata[i], b->cells->pdata[i]))
      return FALSE;

  return TRUE;
}

gboolean
dba_block_equal (const DbaBlock *a, const DbaBlock *b)
{
  return a->kind == b->kind && a->level == b->level && a->indent == b->indent
         && a->quoted == b->quoted && a->continues == b->continues && a->continued == b->continued
         && g_strcmp0 (a->marker, b->marker) == 0 && g_strcmp0 (a->text, b->text) == 0
         && g_strcmp0 (a->language, b->language) == 0 && g_strcmp0 (a->code, b->code) == 0
         && (a->kind != DBA_BLOCK_TABLE || tables_equal (a, b));
}

static DbaBlock *
add_block (Builder *self, DbaBlockKind kind, gboolean continues)
{
  DbaBlock *block = g_atomic_rc_box_new0 (DbaBlock);

  block->kind = kind;
  block->indent = self->numbers->len;
  block->quoted = self->n_quotes > 0;
  block->marker = g_steal_pointer (&self->marker);
  block->continues = continues;
  if (continues)
    ((DbaBlock *) self->blocks->pdata[self->blocks->len - 1])->continued = TRUE;
  g_ptr_array_add (self->blocks, block);

  return block;
}

/* Takes @text. */
static char *
restore (Builder *self, char *text, gboolean is_markup)
{
  return dba_marks_restore (self->marks, self->markdown, text, is_markup);
}

static void
add_prose (Builder *self, DbaBlockKind kind, cmark_node *node)
{
  g_autoptr (GPtrArray) pieces = dba_markdown_render_inlines (node);

  for (guint i = 0; i < pieces->len; i++)
    {
      DbaBlock *block = add_block (self, kind, i > 0);

      block->text = restore (self, g_steal_pointer (&pieces->pdata[i]), TRUE);
      block->level = cmark_node_get_heading_level (node);
    }
}

static void
add_code (Builder *self, cmark_node *node)
{
  const char *info = cmark_node_get_fence_info (node);
  g_autofree char *code =
      g_strchomp (restore (self, g_strdup (cmark_node_get_literal (node)), FALSE));
  gsize total = strlen (code);
  gsize at = 0;

  do
    {
      DbaBlock *block = add_block (self, DBA_BLOCK_CODE, at > 0);
      gsize length = dba_text_find_break (code + at, total - at, MAX_CODE_BYTES);
      gboolean ends_line = length > 0 && code[at + length - 1] == '\n';

      block->language = g_ascii_strdown (info, strcspn (info, " \t"));
      block->code = at == 0 ? g_strdup (code) : NULL;
      block->text = g_strndup (code + at, length - ends_line);
      at += length;
    }
  while (at < total);
}

/* Widens the column to hold the cell. Returns: whether it could stand in a column of figures. */
static gboolean
fit_cell (DbaBlockColumn *column, const char *markup)
{
  guint n_chars = 0, n_word_chars = 0, n_letters = 0, n_digits = 0;

  for (const char *at = markup; *at != '\0'; at = g_utf8_next_char (at))
    {
      gunichar c = g_utf8_get_char (at);
      guint width = g_unichar_iswide (c) ? 2 : 1;

      if (c == '<' || c == '&')
        at = strchr (at, c == '<' ? '>' : ';');
      if (c == '<')
        continue;

      n_chars += width;
      n_word_chars = c == ' ' ? 0 : n_word_chars + width;
      n_letters += g_unichar_isalpha (c) != FALSE;
      n_digits += g_unichar_isdigit (c) != FALSE;
      column->n_word_chars = MAX (column->n_word_chars, n_word_chars);
    }

  column->n_chars = MAX (column->n_chars, n_chars);

  return n_letters == 0 && (n_digits > 0 || n_chars <= 1);
}

/* The columns are measured over the whole table, so that its blocks line up. */
static GArray *
measure_columns (cmark_node *table, GPtrArray *cells)
{
  guint n_columns = cmark_gfm_extensions_get_table_columns (table);
  const uint8_t *alignments = cmark_gfm_extensions_get_table_alignments (table);
  GArray *columns = g_array_sized_new (FALSE, FALSE, sizeof (DbaBlockColumn), n_columns);

  for (guint c = 0; c < n_columns; c++)
    {
      DbaBlockColumn column = { 0 };
      gboolean figures = cells->len > n_columns;

      for (guint i = c; i < cells->len; i += n_columns)
        if (!fit_cell (&column, cells->pdata[i]) && i != c)
          figures = FALSE;

      if (alignments[c] == 'r' || (alignments[c] == 0 && figures))
        column.xalign = 1;
      else if (alignments[c] == 'c')
        column.xalign = 0.5F;
      g_array_append_val (columns, column);
    }

  return columns;
}

static void
add_table (Builder *self, cmark_node *table)
{
  g_autoptr (GPtrArray) cells = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (GArray) columns = NULL;
  DbaBlock *block = NULL;

  /* The parser pads or cuts every row to the header's length. */
  for (cmark_node *row = cmark_node_first_child (table); row != NULL; row = cmark_node_next (row))
    for (cmark_node *cell = cmark_node_first_child (row); cell; cell = cmark_node_next (cell))
      {
        g_autoptr (GPtrArray) pieces = dba_markdown_render_inlines (cell);
        char *markup = g_strconcat (pieces->pdata[0], pieces->len > 1 ? "…" : "", NULL);

        g_ptr_array_add (cells, restore (self, markup, TRUE));
      }

  columns = measure_columns (table, cells);
  for (guint i = 0; i < cells->len; i++)
    {
      /* A wide table scrolls sideways, and should do so in one piece where it can. */
      if (block == NULL
          || (i % columns->len == 0 && block->cells->len >= MAX_TABLE_CELLS
              && (columns->len <= 6 || block->cells->len >= 3 * MAX_TABLE_CELLS)))
        {
          block = add_block (self, DBA_BLOCK_TABLE, block != NULL);
          block->columns = g_array_ref (columns);
          block->cells = g_ptr_array_new_with_free_func (g_free);
        }
      g_ptr_array_add (block->cells, g_steal_pointer (&cells->pdata[i]));
    }
}

static void
begin_item (Builder *self, cmark_node *item)
{
  int *number = &g_array_index (self->numbers, int, self->numbers->len - 1);

  g_free (self->marker);
  if (g_str_equal (cmark_node_get_type_string (item), "tasklist"))
    self->marker = g_strdup (cmark_gfm_extensions_get_tasklist_item_checked (item) ? "☑" : "☐");
  else if (*number >= 0)
    self->marker = g_strdup_printf ("%d.", (*number)++);
  else
    self->marker = g_strdup (self->numbers->len % 2 == 1 ? "•" : "◦");
}

static void
enter (Builder *self, cmark_node *node)
{
  int number = -1;

  switch (cmark_node_get_type (node))
    {
    case CMARK_NODE_BLOCK_QUOTE:
      self->n_quotes++;
      break;

    case CMARK_NODE_LIST:
      if (cmark_node_get_list_type (node) == CMARK_ORDERED_LIST)
        number = cmark_node_get_list_start (node);
      g_array_append_val (self->numbers, number);
      break;

    case CMARK_NODE_ITEM:
      begin_item (self, node);
      break;

    case CMARK_NODE_PARAGRAPH:
    case CMARK_NODE_HTML_BLOCK:
      add_prose (self, DBA_BLOCK_PARAGRAPH, node);
      break;

    case CMARK_NODE_HEADING:
      add_prose (self, DBA_BLOCK_HEADING, node);
      break;

    case CMARK_NODE_CODE_BLOCK:
      add_code (self, node);
      break;

    case CMARK_NODE_THEMATIC_BREAK:
      add_block (self, DBA_BLOCK_RULE, FALSE);
      break;

    default:
      if (g_str_equal (cmark_node_get_type_string (node), "table"))
        add_table (self, node);
      break;
    }
}

static void
leave (Builder *self, cmark_node *node)
{
  cmark_node_type type = cmark_node_get_type (node);

  if (type == CMARK_NODE_BLOCK_QUOTE)
    self->n_quotes--;
  else if (type == CMARK_NODE_LIST)
    g_array_set_size (self->numbers, self->numbers->len - 1);
  else if (type == CMARK_NODE_ITEM && self->marker != NULL)
    /* An empty item still shows: the answer "59." is one. */
    add_block (self, DBA_BLOCK_PARAGRAPH, FALSE)->text = g_strdup ("");
}

/* With extensions, cmark-gfm keeps its table of special characters in a global. */
static cmark_node *
parse_document (const char *markdown)
{
  static GMutex lock;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&lock);
  const char *const extensions[] = { "table", "strikethrough", "tasklist", "autolink" };
  cmark_parser *parser = cmark_parser_new (CMARK_OPT_STRIKETHROUGH_DOUBLE_TILDE);
  cmark_node *document = NULL;

  cmark_gfm_core_extensions_ensure_registered ();
  for (gsize i = 0; i < G_N_ELEMENTS (extensions); i++)
    cmark_parser_attach_syntax_extension (parser, cmark_find_syntax_extension (extensions[i]));

  cmark_parser_feed (parser, markdown, strlen (markdown));
  document = cmark_parser_finish (parser);
  cmark_parser_free (parser);

  return document;
}

GPtrArray *
dba_markdown_parse (const char *markdown)
{
  return dba_markdown_parse_marked (markdown, NULL);
}

GPtrArray *
dba_markdown_parse_marked (const char *markdown, GArray *marks)
{
  g_autofree char *hidden = dba_marks_hide (marks, markdown);
  g_autofree char *valid = g_utf8_make_valid (hidden, -1);
  g_autoptr (GArray) numbers = g_array_new (FALSE, FALSE, sizeof (int));
  Builder builder = { g_ptr_array_new_with_free_func ((GDestroyNotify) dba_block_unref), numbers,
                      markdown, marks };
  cmark_node *document = parse_document (valid);
  cmark_iter *iter = cmark_iter_new (document);

  while (cmark_iter_next (iter) != CMARK_EVENT_DONE)
    if (cmark_iter_get_event_type (iter) == CMARK_EVENT_ENTER)
      enter (&builder, cmark_iter_get_node (iter));
    else
      leave (&builder, cmark_iter_get_node (iter));

  cmark_iter_free (iter);
  cmark_node_free (document);

  return builder.blocks;
}
