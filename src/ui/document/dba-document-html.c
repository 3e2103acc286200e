#include "ui/document/dba-document-html.h"

#include "base/dba-files.h"

#include <cmark-gfm-core-extensions.h>
#include <glib/gi18n.h>

/* The nodes of that type, in the order of the text. */
static GPtrArray *
list_nodes (cmark_node *root, cmark_node_type type)
{
  GPtrArray *nodes = g_ptr_array_new ();
  cmark_iter *iter = cmark_iter_new (root);
  cmark_event_type event = CMARK_EVENT_NONE;

  while ((event = cmark_iter_next (iter)) != CMARK_EVENT_DONE)
    if (event == CMARK_EVENT_ENTER && cmark_node_get_type (cmark_iter_get_node (iter)) == type)
      g_ptr_array_add (nodes, cmark_iter_get_node (iter));
  cmark_iter_free (iter);

  return nodes;
}

static char *
dup_text (cmark_node *heading)
{
  GString *text = g_string_new (NULL);

  for (cmark_node *n = cmark_node_first_child (heading); n != NULL; n = cmark_node_next (n))
    g_string_append (text, cmark_node_get_literal (n) ?: "");

  return g_string_free (text, FALSE);
}

/* A custom node is the one way for HTML of our own past cmark. */
static cmark_node *
new_html (cmark_node_type type, const char *html)
{
  cmark_node *node = cmark_node_new (type);

  cmark_node_set_on_enter (node, html);
  return node;
}

/* Returns: the address of each section, by its heading. */
static GHashTable *
add_contents (cmark_node *root)
{
  GHashTable *addresses = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  g_autoptr (GPtrArray) headings = list_nodes (root, CMARK_NODE_HEADING);
  g_autoptr (GString) html = g_string_new (NULL);
  cmark_node *first = NULL;

  g_string_printf (html, "<details><summary>%s</summary><nav>\n", _ ("Contents"));
  for (guint i = 0; i < headings->len; i++)
    if (cmark_node_get_heading_level (headings->pdata[i]) == 2)
      {
        char *text = dup_text (headings->pdata[i]);
        g_autofree char *id = g_uri_escape_string (text, NULL, FALSE);
        g_autofree char *anchor = g_strdup_printf ("<a id=\"%s\"></a>", id);
        g_autofree char *link = g_markup_printf_escaped ("<a href=\"#%s\">%s</a>\n", id, text);

        first = first ?: headings->pdata[i];
        cmark_node_prepend_child (headings->pdata[i], new_html (CMARK_NODE_CUSTOM_INLINE, anchor));
        g_string_append (html, link);
        g_hash_table_insert (addresses, text, g_strconcat ("#", id, NULL));
      }

  if (g_hash_table_size (addresses) > 1)
    cmark_node_insert_before (
        first, new_html (CMARK_NODE_CUSTOM_BLOCK, g_string_append (html, "</nav></details>")->str));

  return addresses;
}

/* Only "table.column": a bare name may be a column that is called as a table is. */
static void
link_columns (cmark_node *root, GHashTable *addresses)
{
  g_autoptr (GPtrArray) names = list_nodes (root, CMARK_NODE_CODE);

  for (guint i = 0; i < names->len; i++)
    {
      const char *name = cmark_node_get_literal (names->pdata[i]);
      g_autofree char *table = g_strndup (name, (strrchr (name, '.') ?: name) - name);
      const char *address = g_hash_table_lookup (addresses, table);
      cmark_node *link = NULL;

      if (address == NULL)
        continue;

      link = cmark_node_new (CMARK_NODE_LINK);
      cmark_node_set_url (link, address);
      if (cmark_node_insert_before (names->pdata[i], link))
        cmark_node_append_child (link, names->pdata[i]);
      else
        cmark_node_free (link);
    }
}

/* cmark leaves out raw HTML, of which we write only the line breaks in a table's cell. */
static GString *
render_body (const char *markdown, gboolean is_linked)
{
  cmark_parser *parser = cmark_parser_new (CMARK_OPT_VALIDATE_UTF8);
  g_autoptr (GHashTable) addresses = NULL;
  cmark_node *root = NULL;
  GString *body = NULL;
  char *html = NULL;

  /* Showing the document has registered the extensions. */
  cmark_parser_attach_syntax_extension (parser, cmark_find_syntax_extension ("table"));
  cmark_parser_feed (parser, markdown, strlen (markdown));
  root = cmark_parser_finish (parser);
  if (is_linked)
    link_columns (root, addresses = add_contents (root));

  html =
      cmark_render_html (root, CMARK_OPT_HARDBREAKS, cmark_parser_get_syntax_extensions (parser));
  body = g_string_new (html);
  g_string_replace (body, "<!-- raw HTML omitted -->", "<br>", 0);
  free (html);
  cmark_node_free (root);
  cmark_parser_free (parser);

  return body;
}

/* The policy keeps a browser from fetching or running anything, whatever the text holds. */
char *
dba_document_render_html (const char *title, const char *markdown, gboolean is_linked)
{
  g_autofree char *escaped_title = g_markup_escape_text (title, -1);
  g_autoptr (GString) body = render_body (markdown, is_linked);

  return g_strconcat ("<!DOCTYPE html>\n<html>\n<head>\n<meta charset=\"utf-8\">\n"
                      "<meta name=\"viewport\" content=\"width=device-width\">\n"
                      "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
                      "img-src data:; style-src 'unsafe-inline'\">\n<title>",
                      escaped_title, "</title>\n<style>\n",
                      dba_data_get_text ("documents/page.css"), "</style>\n</head>\n<body>\n",
                      body->str, "</body>\n</html>\n", NULL);
}
