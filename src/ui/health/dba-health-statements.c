/* From any of the workload's top statements to its plan, whether or not it raised a finding. */

#include "ui/health/dba-health-rows.h"

#include "base/dba-excerpt.h"
#include "db/dba-engine.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-widgets.h"

#include <glib/gi18n.h>

#define MAX_CHOICE_CHARS 300

typedef struct
{
  DbaGuard *guard;
  GPtrArray *statements;
  AdwBin *details;
} Picker;

static void
picker_free (gpointer data)
{
  Picker *self = data;

  g_ptr_array_unref (self->statements);
  g_free (self);
}

static GPtrArray *
list_statements (DbaResult *rows)
{
  g_autoptr (DbaRowReader) reader = dba_row_reader_new (rows);
  GPtrArray *statements = g_ptr_array_new_with_free_func (g_free);

  for (guint column = 0; column < dba_result_get_n_columns (rows); column++)
    if (g_str_equal (dba_result_get_columns (rows)[column].name, "query"))
      for (guint64 row = 0; row < dba_result_get_n_rows (rows); row++)
        {
          const DbaCell *cell = &dba_row_reader_get (reader, row)[column];

          if (cell->kind != DBA_KIND_NULL)
            g_ptr_array_add (statements, dba_cell_dup_text (cell));
        }

  return statements;
}

static GListModel *
list_choices (GPtrArray *statements)
{
  g_autoptr (GRegex) spaces = g_regex_new ("\\s+", 0, 0, NULL);
  GtkStringList *choices = gtk_string_list_new (NULL);

  for (guint i = 0; i < statements->len; i++)
    {
      g_autofree char *start = dba_excerpt (statements->pdata[i], MAX_CHOICE_CHARS);

      gtk_string_list_take (choices, g_regex_replace_literal (spaces, start, -1, 0, " ", 0, NULL));
    }

  return G_LIST_MODEL (choices);
}

static void
selected_cb (GtkDropDown *choices, GParamSpec *pspec, Picker *self)
{
  const char *statement = self->statements->pdata[gtk_drop_down_get_selected (choices)];
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);

  dba_health_add_listing (box, _ ("Statement"), statement);
  dba_health_add_trial (box, statement, NULL, self->guard);
  gtk_box_append (GTK_BOX (box),
                  g_object_new (GTK_TYPE_BUTTON, "label", _ ("Show Plan"), "action-name",
                                "query.run", "halign", GTK_ALIGN_START, NULL));
  adw_bin_set_child (self->details, box);
}

GtkWidget *
dba_health_statement_picker_new (DbaResult *rows, DbaGuard *guard)
{
  g_autoptr (GPtrArray) statements = list_statements (rows);
  GtkWidget *box = NULL, *choices = NULL;
  Picker *self = NULL;

  if (statements->len == 0
      || dba_connection_get_engine (dba_guard_get_connection (guard))->planner == NULL)
    return NULL;

  choices = gtk_drop_down_new (list_choices (statements), NULL);
  dba_drop_down_ellipsize (GTK_DROP_DOWN (choices), -1, 60);
  dba_ui_set_label (choices, _ ("Statement"));

  self = g_new (Picker, 1);
  *self = (Picker){ guard, g_steal_pointer (&statements), ADW_BIN (adw_bin_new ()) };
  g_object_set_data_full (G_OBJECT (choices), "picker", self, picker_free);
  g_signal_connect (choices, "notify::selected", G_CALLBACK (selected_cb), self);
  selected_cb (GTK_DROP_DOWN (choices), NULL, self);

  box = gtk_box_new (GTK_ORIENTATION_VERTICAL, 12);
  gtk_widget_add_css_class (box, "health-details");
  gtk_box_append (GTK_BOX (box), choices);
  gtk_box_append (GTK_BOX (box), GTK_WIDGET (self->details));
  return box;
}
