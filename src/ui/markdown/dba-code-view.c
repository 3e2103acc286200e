#include "ui/markdown/dba-code-view.h"

#include "ui/common/dba-ui.h"
#include "ui/editor/dba-language.h"
#include "ui/markdown/dba-wrapping-label.h"
#include "ui/theme/dba-theme.h"

#include <glib/gi18n.h>

/* A GtkSourceView learns its height only some frames after it is shown, which makes a conversation
 * jump. So code is a label, coloured by one hidden buffer for each language. NULL if unknown. */
static GtkSourceBuffer *
get_highlighter (GtkSourceLanguage *language)
{
  GtkSourceBuffer *buffer = NULL;

  if (language == NULL)
    return NULL;

  buffer = g_object_get_data (G_OBJECT (language), "dba-highlighter");
  if (buffer == NULL)
    {
      buffer = gtk_source_buffer_new_with_language (language);
      gtk_source_buffer_set_highlight_matching_brackets (buffer, FALSE);
      gtk_text_buffer_set_enable_undo (GTK_TEXT_BUFFER (buffer), FALSE);
      dba_theme_bind_buffer (buffer);
      g_object_set_data (G_OBJECT (language), "dba-highlighter", buffer);
    }

  return buffer;
}

static gboolean
load_highlighter_cb (gpointer language)
{
  get_highlighter (language);
  return G_SOURCE_REMOVE;
}

static gboolean
load_language_cb (gpointer unused)
{
  g_idle_add_full (G_PRIORITY_HIGH_IDLE, load_highlighter_cb, dba_language_get_sql (NULL), NULL);
  return G_SOURCE_REMOVE;
}

void
dba_code_view_prepare (void)
{
  g_idle_add_full (G_PRIORITY_HIGH_IDLE, load_language_cb, NULL, NULL);
}

static void
add_color (PangoAttrList *attributes, GtkTextTag *tag, guint start, guint end)
{
  g_autoptr (GdkRGBA) color = NULL;
  PangoAttribute *attribute = NULL;

  g_object_get (tag, "foreground-rgba", &color, NULL);
  if (color == NULL)
    return;

  attribute = pango_attr_foreground_new (color->red * G_MAXUINT16, color->green * G_MAXUINT16,
                                         color->blue * G_MAXUINT16);
  attribute->start_index = start;
  attribute->end_index = end;
  pango_attr_list_insert (attributes, attribute);
}

static PangoAttrList *
new_plain_attributes (void)
{
  PangoAttrList *attributes = pango_attr_list_new ();

  /* A hyphen where a long name wraps would read as a minus. */
  pango_attr_list_insert (attributes, pango_attr_insert_hyphens_new (FALSE));

  return attributes;
}

static void
highlight_cb (GtkLabel *label, GParamSpec *unused, GtkSourceBuffer *buffer)
{
  g_autoptr (PangoAttrList) attributes = new_plain_attributes ();
  const char *code = gtk_label_get_text (label);
  const char *from = code;
  GtkTextIter at, end;

  gtk_text_buffer_set_text (GTK_TEXT_BUFFER (buffer), code, -1);
  gtk_text_buffer_get_bounds (GTK_TEXT_BUFFER (buffer), &at, &end);
  gtk_source_buffer_ensure_highlight (buffer, &at, &end);

  while (!gtk_text_iter_is_end (&at))
    {
      g_autoptr (GSList) tags = gtk_text_iter_get_tags (&at);
      int offset = gtk_text_iter_get_offset (&at);
      const char *to = NULL;

      gtk_text_iter_forward_to_tag_toggle (&at, NULL);
      to = g_utf8_offset_to_pointer (from, gtk_text_iter_get_offset (&at) - offset);
      for (GSList *tag = tags; tag != NULL; tag = tag->next)
        add_color (attributes, tag->data, from - code, to - code);
      from = to;
    }

  gtk_label_set_attributes (label, attributes);
}

GtkWidget *
dba_code_label_new (const char *code, const char *language)
{
  g_autoptr (PangoAttrList) attributes = new_plain_attributes ();
  GtkSourceBuffer *buffer = get_highlighter (dba_language_get_for_fence (language, code));
  GtkWidget *label = dba_wrapping_label_new (code, FALSE);

  gtk_label_set_attributes (GTK_LABEL (label), attributes);
  gtk_widget_set_direction (label, GTK_TEXT_DIR_LTR);
  gtk_widget_add_css_class (label, "monospace");
  gtk_widget_add_css_class (label, "code");
  if (buffer != NULL)
    {
      highlight_cb (GTK_LABEL (label), NULL, buffer);
      g_signal_connect_object (buffer, "notify::style-scheme", G_CALLBACK (highlight_cb), label,
                               G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    }

  return label;
}

static GtkWidget *
new_flat_button (const char *icon, const char *label)
{
  GtkWidget *button = gtk_button_new_from_icon_name (icon);

  dba_ui_set_label (button, label);
  gtk_widget_set_valign (button, GTK_ALIGN_CENTER);
  gtk_widget_set_focus_on_click (button, FALSE);
  gtk_widget_add_css_class (button, "flat");
  gtk_widget_add_css_class (button, "quiet");

  return button;
}

static gboolean
restore_icon_cb (gpointer button)
{
  gtk_button_set_icon_name (button, "edit-copy-symbolic");

  return G_SOURCE_REMOVE;
}

static void
copy_cb (GtkWidget *button)
{
  gdk_clipboard_set_text (gtk_widget_get_clipboard (button),
                          g_object_get_data (G_OBJECT (button), "text"));
  gtk_button_set_icon_name (GTK_BUTTON (button), "object-select-symbolic");
  g_timeout_add_full (G_PRIORITY_DEFAULT, 1200, restore_icon_cb, g_object_ref (button),
                      g_object_unref);
}

GtkWidget *
dba_copy_button_new (const char *label, const char *text)
{
  GtkWidget *button = new_flat_button ("edit-copy-symbolic", label);

  g_object_set_data_full (G_OBJECT (button), "text", g_utf8_make_valid (text, -1), g_free);
  g_signal_connect (button, "clicked", G_CALLBACK (copy_cb), NULL);

  return button;
}

GtkWidget *
dba_action_button_new (const char *icon, const char *label, const char *action, GVariant *target)
{
  GtkWidget *button = new_flat_button (icon, label);

  gtk_actionable_set_action_target_value (GTK_ACTIONABLE (button), target);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (button), action);

  return button;
}

GtkWidget *
dba_open_sql_button_new (const char *sql)
{
  return dba_action_button_new ("dba-code-symbolic", _ ("Open in Editor"), "win.open-sql",
                                g_variant_new_take_string (g_utf8_make_valid (sql, -1)));
}

GtkWidget *
dba_code_header_new (const char *code, const char *language)
{
  GtkSourceLanguage *known = dba_language_get_for_fence (language, code);
  const char *written =
      *language != '\0' && !g_str_equal (language, "text") ? language : _ ("Text");
  GtkWidget *header = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 0);
  GtkWidget *name = g_object_new (
      GTK_TYPE_LABEL, "label", known != NULL ? gtk_source_language_get_name (known) : written,
      "ellipsize", PANGO_ELLIPSIZE_END, "hexpand", TRUE, "xalign", 0.0, NULL);

  gtk_widget_add_css_class (header, "code-header");
  gtk_widget_add_css_class (name, "caption");
  gtk_widget_add_css_class (name, "dim-label");
  gtk_box_append (GTK_BOX (header), name);
  if (dba_language_is_sql (known))
    gtk_box_append (GTK_BOX (header), dba_open_sql_button_new (code));
  gtk_box_append (GTK_BOX (header), dba_copy_button_new (_ ("Copy Code"), code));

  return header;
}
