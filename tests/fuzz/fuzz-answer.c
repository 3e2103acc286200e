/* A libFuzzer target for a model's Markdown. Whatever it says, the window gets markup that is well
 * formed, and the figures that are checked lie within it. */

#include "agent/dba-numerals.h"
#include "agent/dba-prose.h"
#include "base/dba-markdown.h"
#include "fuzz.h"
#include "ui/markdown/dba-markdown.h"

static void
check_markup (const char *markup)
{
  g_autoptr (GMarkupParseContext) context =
      g_markup_parse_context_new (&(const GMarkupParser){ 0 }, 0, NULL, NULL);
  g_autofree char *document = g_strconcat ("<markup>", markup, "</markup>", NULL);
  g_autoptr (GError) error = NULL;

  if (g_markup_parse_context_parse (context, document, -1, &error))
    g_markup_parse_context_end_parse (context, &error);

  g_assert_no_error (error);
}

static void
check_blocks (const char *text)
{
  g_autoptr (GPtrArray) blocks = dba_markdown_parse (text);

  for (guint i = 0; i < blocks->len; i++)
    {
      const DbaBlock *block = blocks->pdata[i];

      if (block->kind != DBA_BLOCK_CODE && block->text != NULL)
        check_markup (block->text);
      for (guint j = 0; block->cells != NULL && j < block->cells->len; j++)
        check_markup (block->cells->pdata[j]);
    }
}

static void
check_figures (const char *text)
{
  g_autofree char *prose = dba_prose_extract (text);
  g_autoptr (GArray) numerals = dba_numerals_find (prose);
  guint end = 0;

  g_assert_cmpuint (strlen (prose), ==, strlen (text));
  for (guint i = 0; i < numerals->len; i++)
    {
      const DbaNumeral *numeral = &g_array_index (numerals, DbaNumeral, i);

      g_assert_true (end <= numeral->start && numeral->start < numeral->end);
      end = numeral->end;
    }

  g_assert_cmpuint (end, <=, strlen (text));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) data, (gssize) size);
  GString *saved = g_string_new (NULL);

  check_blocks (text);
  check_figures (text);
  check_text (dba_prose_dup_last_query (text));
  dba_markdown_append_prose (saved, text);
  check_text (g_string_free (saved, FALSE));
  return 0;
}
