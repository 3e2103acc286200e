#include "ui/operations/dba-import-options.h"

#include <glib/gi18n.h>

#define MAX_HEADER_LINE 30

typedef struct
{
  const char *title;
  const char *value; /* NULL leaves it to the file */
} Choice;

static const Choice encodings[] = {
  { N_ ("UTF-8") },
  { N_ ("UTF-16"), "UTF-16" },
  { N_ ("Western (Windows)"), "WINDOWS-1252" },
  { N_ ("Western (Mac)"), "MACINTOSH" },
  { N_ ("Central European"), "WINDOWS-1250" },
  { N_ ("Cyrillic"), "WINDOWS-1251" },
  { N_ ("Greek"), "WINDOWS-1253" },
  { N_ ("Turkish"), "WINDOWS-1254" },
  { N_ ("Hebrew"), "WINDOWS-1255" },
  { N_ ("Arabic"), "WINDOWS-1256" },
  { N_ ("Japanese"), "CP932" },
  { N_ ("Korean"), "CP949" },
  { N_ ("Simplified Chinese"), "GB18030" },
  { N_ ("Traditional Chinese"), "BIG5" },
  { 0 },
};
static const Choice delimiters[] = {
  { N_ ("Automatic") },  { N_ ("Comma"), "," },        { N_ ("Semicolon"), ";" },
  { N_ ("Tab"), "tab" }, { N_ ("Vertical Bar"), "|" }, { 0 },
};
static const Choice headers[] = { { N_ ("Automatic") }, { N_ ("None"), "0" }, { 0 } };
static const Choice marks[] = {
  { N_ ("Automatic") }, { N_ ("Point"), "point" }, { N_ ("Comma"), "comma" }, { 0 }
};
static const Choice orders[] = {
  { N_ ("Automatic") }, { N_ ("Day First"), "dmy" }, { N_ ("Month First"), "mdy" }, { 0 }
};

static const struct
{
  const char *name;
  const char *title;
  const Choice *choices;
} options[] = {
  { "encoding", N_ ("Encoding"), encodings },  { "delimiter", N_ ("Delimiter"), delimiters },
  { "header-line", N_ ("Header"), headers },   { "decimal-mark", N_ ("Decimal Mark"), marks },
  { "date-order", N_ ("Date Order"), orders },
};

struct _DbaImportOptions
{
  AdwBin parent_instance;

  AdwComboRow *rows[G_N_ELEMENTS (options)];
};

G_DEFINE_FINAL_TYPE (DbaImportOptions, dba_import_options, ADW_TYPE_BIN)

static guint changed_signal;

/* The numbered lines follow the header's two choices. Interned, or NULL. */
static const char *
get_value (gsize option, guint position)
{
  g_autofree char *line = NULL;

  if (options[option].choices != headers || position < 2)
    return options[option].choices[position].value;

  return g_intern_string (line = g_strdup_printf ("%u", position - 1));
}

static const char *
get_chosen (DbaImportOptions *self, gsize option)
{
  return get_value (option, adw_combo_row_get_selected (self->rows[option]));
}

DbaCsvOptions
dba_import_options_get (DbaImportOptions *self)
{
  DbaCsvOptions chosen = { 0 };

  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    dba_csv_options_set (&chosen, options[i].name, get_chosen (self, i), NULL);

  return chosen;
}

void
dba_import_options_choose (DbaImportOptions *self, const char *name, const char *value)
{
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    for (guint k = 0; k < g_list_model_get_n_items (adw_combo_row_get_model (self->rows[i])); k++)
      if (g_str_equal (options[i].name, name)
          && g_ascii_strcasecmp (get_value (i, k) ?: "", value ?: "") == 0)
        adw_combo_row_set_selected (self->rows[i], k);
}

void
dba_import_options_apply (DbaImportOptions *self, DbaAddress *address)
{
  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    dba_address_set_option (address, options[i].name, get_chosen (self, i));
}

static void
selected_cb (DbaImportOptions *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static void
dba_import_options_class_init (DbaImportOptionsClass *klass)
{
  changed_signal = g_signal_new ("changed", DBA_TYPE_IMPORT_OPTIONS, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 0);
}

static void
dba_import_options_init (DbaImportOptions *self)
{
  GtkWidget *list = gtk_list_box_new ();

  gtk_list_box_set_selection_mode (GTK_LIST_BOX (list), GTK_SELECTION_NONE);
  gtk_widget_add_css_class (list, "boxed-list");
  adw_bin_set_child (ADW_BIN (self), list);

  for (gsize i = 0; i < G_N_ELEMENTS (options); i++)
    {
      g_autoptr (GtkStringList) titles = gtk_string_list_new (NULL);

      for (const Choice *choice = options[i].choices; choice->title != NULL; choice++)
        gtk_string_list_append (titles, _ (choice->title));
      for (guint line = 1; options[i].choices == headers && line <= MAX_HEADER_LINE; line++)
        gtk_string_list_take (titles, g_strdup_printf (_ ("Line %u"), line));

      self->rows[i] =
          g_object_new (ADW_TYPE_COMBO_ROW, "title", _ (options[i].title), "model", titles, NULL);
      gtk_list_box_append (GTK_LIST_BOX (list), GTK_WIDGET (self->rows[i]));
      g_signal_connect_object (self->rows[i], "notify::selected", G_CALLBACK (selected_cb), self,
                               G_CONNECT_SWAPPED);
    }
}
