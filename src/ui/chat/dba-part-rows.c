#include "ui/chat/dba-part-rows.h"

#include "agent/dba-parts.h"
#include "base/dba-json.h"
#include "base/dba-task.h"
#include "knowledge/dba-recall.h"
#include "table/dba-row-writer.h"
#include "ui/chat/dba-chat-widgets.h"
#include "ui/chat/dba-fold.h"
#include "ui/common/dba-lazy-list.h"
#include "ui/common/dba-tab-state.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-wording.h"
#include "ui/grid/dba-result-view.h"
#include "ui/markdown/dba-block-view.h"
#include "ui/markdown/dba-code-view.h"

#include <glib/gi18n.h>

#define SAMPLE_ROWS 5

/* A row is built within one frame, so a long part comes this many pixels at a time. */
#define BATCH_HEIGHT 500

static const struct
{
  DbaComponents component;
  const char *icon;
} icons[] = {
  { DBA_COMPONENT_SQL, "dba-code-symbolic" },
  { DBA_COMPONENT_DATAFRAME, "dba-columns-symbolic" },
  { DBA_COMPONENT_PLAN, "dba-diagram-symbolic" },
  { DBA_COMPONENT_METRICS, "preferences-system-time-symbolic" },
  { DBA_COMPONENT_TIPS, "dba-index-symbolic" },
  { DBA_COMPONENT_DOCUMENTATION, "accessories-dictionary-symbolic" },
  { DBA_COMPONENT_EXAMPLES, "view-list-bullet-symbolic" },
  { DBA_COMPONENT_SCHEMA, "dba-structure-symbolic" },
  { DBA_COMPONENT_SAMPLES, "dba-table-symbolic" },
};

/* The button holds the blocks that are still to come. */
static void
show_more (GtkWidget *button)
{
  GPtrArray *blocks = g_object_get_data (G_OBJECT (button), "blocks");
  GtkWidget *body = gtk_widget_get_parent (button);
  guint n = 0;

  for (int height = 0; n < blocks->len && height < BATCH_HEIGHT; n++)
    {
      gtk_widget_insert_before (dba_block_view_new (blocks->pdata[n]), body, button);
      height += dba_block_guess_height (blocks->pdata[n]);
    }

  g_ptr_array_remove_range (blocks, 0, n);
  gtk_widget_set_visible (button, blocks->len > 0);
}

static void
more_clicked_cb (GtkWidget *button)
{
  dba_lazy_list_hold (DBA_LAZY_LIST (gtk_widget_get_ancestor (button, DBA_TYPE_LAZY_LIST)));
  show_more (button);
}

static GtkWidget *
build_text_body (DbaChatItem *item)
{
  GtkWidget *body = dba_chat_box_new (GTK_ORIENTATION_VERTICAL, 0, "body part");
  GtkWidget *more =
      dba_chat_box_add (body, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Show More"), "has-frame",
                                            FALSE, "focus-on-click", FALSE, NULL));

  g_object_set_data_full (G_OBJECT (more), "blocks",
                          dba_markdown_parse_marked (item->text, item->marks),
                          (GDestroyNotify) g_ptr_array_unref);
  g_signal_connect (more, "clicked", G_CALLBACK (more_clicked_cb), NULL);
  show_more (more);

  return body;
}

static GtkWidget *
build_samples_body (DbaChatItem *item)
{
  GtkWidget *body = dba_chat_box_new (GTK_ORIENTATION_VERTICAL, 6, "body");
  GPtrArray *samples = item->step->parts->samples;

  for (guint i = 0; i < samples->len; i++)
    {
      DbaTableSample *sample = samples->pdata[i];

      dba_chat_box_add (body, dba_chat_line_new (sample->table, "caption-heading"));
      dba_chat_box_add (body,
                        dba_chat_inset_new (dba_result_preview_new (sample->rows, SAMPLE_ROWS)));
    }

  return body;
}

static GtkWidget *
build_frame_body (DbaChatItem *item)
{
  return dba_chat_text_new (item->text, _ ("Summary"), "body");
}

static void
python_worker (GTask *task, gpointer source, gpointer rows, GCancellable *cancellable)
{
  g_task_return_pointer (task, dba_result_to_string (rows, dba_format_find ("python"), NULL),
                         g_free);
}

static void
python_cb (GObject *source, GAsyncResult *result, gpointer unused)
{
  g_autofree char *program = g_task_propagate_pointer (G_TASK (result), NULL);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (source)), program);
  dba_ui_toast (GTK_WIDGET (source), _ ("Copied as Python"));
}

/* The list is the task's source, since the row may be gone by the time that it ends. */
static void
copy_python_cb (GtkWidget *button, DbaResult *rows)
{
  dba_task_run (gtk_widget_get_ancestor (button, DBA_TYPE_LAZY_LIST), python_worker,
                g_object_ref (rows), g_object_unref, NULL, python_cb, NULL);
}

static void
finish_frame (DbaFold *fold, DbaResult *rows)
{
  g_autofree char *count = dba_wording_rows (rows);
  GtkWidget *button = dba_chat_box_add (
      fold->header, g_object_new (GTK_TYPE_BUTTON, "label", _ ("Copy as Python"), "has-frame",
                                  FALSE, "focus-on-click", FALSE, NULL));

  dba_fold_add_subject (fold, count, FALSE);
  gtk_widget_add_css_class (button, "small");
  g_signal_connect_object (button, "clicked", G_CALLBACK (copy_python_cb), rows, 0);
}

static void
name_samples (DbaFold *fold, GPtrArray *samples)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < samples->len; i++)
    g_string_append_printf (names, "%s%s", i > 0 ? ", " : "",
                            ((DbaTableSample *) samples->pdata[i])->table);
  dba_fold_add_subject (fold, names->str, TRUE);
}

static void
offer_plan_viewer (DbaFold *fold, const char *sql)
{
  g_autoptr (JsonObject) state = dba_tab_state_new_plan (sql);

  dba_chat_box_add (fold->header,
                    dba_action_button_new (
                        "sidebar-show-right-symbolic", _ ("Open in Plan Viewer"), "win.open-tab",
                        g_variant_new_take_string (dba_json_object_to_string (state))));
}

GtkWidget *
dba_part_row_new (DbaChatItem *item)
{
  const char *title = _ ("Explanation"), *icon = "text-x-generic-symbolic";
  DbaFold *fold = NULL;

  for (const DbaComponentSet *set = dba_components_get_all (); set->id != NULL; set++)
    if (set->components == item->component)
      title = _ (set->title);
  for (gsize i = 0; i < G_N_ELEMENTS (icons); i++)
    if (icons[i].component == item->component)
      icon = icons[i].icon;

  fold = dba_fold_new (item, gtk_image_new_from_icon_name (icon), title,
                       item->component == DBA_COMPONENT_SAMPLES     ? build_samples_body
                       : item->component == DBA_COMPONENT_DATAFRAME ? build_frame_body
                                                                    : build_text_body);
  if (item->component == DBA_COMPONENT_DATAFRAME)
    finish_frame (fold, item->step->result->rows);
  else if (item->component == DBA_COMPONENT_SAMPLES)
    name_samples (fold, item->step->parts->samples);
  else if (item->component == DBA_COMPONENT_PLAN && item->step->parts->sql != NULL
           && item->step->from != DBA_FROM_OTHER)
    offer_plan_viewer (fold, item->step->parts->sql);

  return fold->row;
}

static GtkWidget *
build_briefing_body (DbaChatItem *item)
{
  return dba_chat_text_new (item->text, _ ("What the Model Read"), "body monospace model-text");
}

GtkWidget *
dba_briefing_row_new (DbaChatItem *item)
{
  DbaFold *fold = dba_fold_new (item, gtk_image_new_from_icon_name ("view-paged-symbolic"),
                                _ ("Briefing"), build_briefing_body);
  g_autofree char *source = dba_recall_dup_source (item->text);

  dba_fold_add_subject (fold, source ?: _ ("What the model read with the question"), FALSE);

  return fold->row;
}
