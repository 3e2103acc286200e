#include "ui/chat/dba-step-rows.h"

#include "app/dba-text.h"
#include "base/dba-excerpt.h"
#include "base/dba-json.h"
#include "tools/mcp/dba-mcp-hub.h"
#include "ui/chart/dba-chart-view.h"
#include "ui/chat/dba-chat-widgets.h"
#include "ui/chat/dba-fold.h"
#include "ui/chat/dba-source-list.h"
#include "ui/common/dba-ui.h"
#include "ui/common/dba-wording.h"
#include "ui/grid/dba-result-view.h"
#include "ui/markdown/dba-code-view.h"

#include <glib/gi18n.h>

#define PREVIEW_ROWS 5
#define WHOLE_ROWS 12 /* a top ten, or a year by month, shows whole */
#define CHART_HEIGHT 280
#define MAX_SQL_CHARS 3000

typedef struct
{
  const char *name, *title, *icon;
} ToolLook;

/* Any other tool goes by its own name. */
static const ToolLook looks[] = {
  { "query", N_ ("Query"), "dba-database-symbolic" },
  { "combine", N_ ("Combine"), "dba-link-symbolic" },
  { "execute", N_ ("Change"), "document-edit-symbolic" },
  { "call_procedure", N_ ("Procedure"), "document-edit-symbolic" },
  { "list_tables", N_ ("List tables"), "dba-table-symbolic" },
  { "search_tables", N_ ("Find tables"), "system-search-symbolic" },
  { "describe_table", N_ ("Describe"), "dba-structure-symbolic" },
  { "list_relations", N_ ("Relations"), "dba-link-symbolic" },
  { "get_schema_graph", N_ ("Schema"), "dba-diagram-symbolic" },
  { "list_routines", N_ ("List routines"), "dba-routine-symbolic" },
  { "sample_rows", N_ ("Sample"), "dba-table-symbolic" },
  { "refresh_schema", N_ ("Refresh schema"), "view-refresh-symbolic" },
  { "chart", N_ ("Chart"), "dba-chart-symbolic" },
  { "validate_query", N_ ("Validate"), "tools-check-spelling-symbolic" },
  { "fetch_row", N_ ("Fetch row"), "dba-table-symbolic" },
  { "database_insights", N_ ("Insights"), "dialog-information-symbolic" },
  { "data_dictionary", N_ ("Data dictionary"), "accessories-dictionary-symbolic" },
  { "report", N_ ("Report"), "x-office-document-symbolic" },
  { "search_documents", N_ ("Search documents"), "system-search-symbolic" },
  { "explain_query", N_ ("Explain"), "dba-diagram-symbolic" },
  { "performance_report", N_ ("Check health"), "dba-health-symbolic" },
  { "propose_index", N_ ("Propose index"), "dba-index-symbolic" },
  { "apply_ddl", N_ ("Create index"), "dba-index-symbolic" },
  { "db_stats", N_ ("Table sizes"), "dba-table-symbolic" },
  { "system_info", N_ ("Server facts"), "network-server-symbolic" },
  { "export_data", N_ ("Export"), "document-save-symbolic" },
  { "import_csv", N_ ("Import"), "document-open-symbolic" },
  { "backup", N_ ("Back up"), "drive-harddisk-symbolic" },
  { "discover_local_databases", N_ ("Find databases"), "system-search-symbolic" },
  { "compare_queries", N_ ("Compare queries"), "view-dual-symbolic" },
  { "use_skill", N_ ("Use skill"), "view-paged-symbolic" },
  { "read_file", N_ ("Read file"), "text-x-generic-symbolic" },
  { "write_file", N_ ("Write file"), "document-save-symbolic" },
  { "edit_file", N_ ("Edit file"), "document-edit-symbolic" },
  { "delete_file", N_ ("Delete file"), "edit-delete-symbolic" },
  { "list_dir", N_ ("List folder"), "folder-symbolic" },
  { "glob_files", N_ ("Find files"), "system-search-symbolic" },
  { "grep_files", N_ ("Search files"), "system-search-symbolic" },
  { "bash", N_ ("Command"), "utilities-terminal-symbolic" },
};

static char *
dup_argument (DbaChatItem *item, const char *name)
{
  g_autoptr (JsonObject) arguments = dba_json_parse_object (item->detail ?: "", -1, NULL);

  return g_strdup (dba_json_get_string (arguments, name));
}

static DbaToolResult *
get_result (DbaChatItem *item)
{
  return item->step != NULL ? item->step->result : NULL;
}

/* Among several databases, the one that the step is of; otherwise NULL. */
static const char *
get_source (DbaChatItem *item)
{
  return get_result (item) != NULL && item->step->from != DBA_FROM_ONLY
             ? get_result (item)->database
             : NULL;
}

/* The editor and the other tabs act on the conversation's own database. */
static gboolean
is_elsewhere (DbaChatItem *item)
{
  return item->step != NULL && item->step->from == DBA_FROM_OTHER;
}

static GtkWidget *
new_source_label (const char *database)
{
  GtkWidget *label = dba_chat_line_new (database, "caption source");

  gtk_label_set_max_width_chars (GTK_LABEL (label), 24);
  gtk_label_set_width_chars (GTK_LABEL (label), MIN (g_utf8_strlen (database, -1), 12));
  gtk_label_set_xalign (GTK_LABEL (label), 0.5);
  gtk_widget_set_valign (label, GTK_ALIGN_CENTER);
  gtk_widget_set_tooltip_text (label, database);
  return label;
}

/* What ran, which is not what the model wrote if the person corrected it. */
static char *
dup_sql (DbaChatItem *item)
{
  DbaToolResult *result = get_result (item);

  if (result != NULL && result->sql != NULL)
    return g_utf8_make_valid (result->sql, -1);

  return dup_argument (item, "sql");
}

static GtkWidget *
new_listing (const char *sql)
{
  GtkWidget *box = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 6, "");
  g_autofree char *shown = g_strstrip (dba_excerpt (sql, MAX_SQL_CHARS));

  gtk_widget_set_hexpand (dba_chat_box_add (box, dba_code_label_new (shown, "sql")), TRUE);
  gtk_widget_set_valign (dba_chat_box_add (box, dba_copy_button_new (_ ("Copy SQL"), sql)),
                         GTK_ALIGN_START);

  return box;
}

static char *
describe_masking (DbaToolResult *result)
{
  g_autofree char *names = NULL;

  if (result == NULL || result->masked_columns == NULL || result->masked_columns[0] == NULL)
    return NULL;

  names = g_strjoinv (", ", result->masked_columns);

  return g_strdup_printf (_ ("Hidden from the model: %s"), names);
}

static GtkWidget *
new_model_text (DbaToolResult *result)
{
  return dba_chat_text_new (result->text ?: "", _ ("What the Model Read"), "monospace model-text");
}

static void
expanded_cb (GtkExpander *expander, GParamSpec *unused, DbaChatItem *item)
{
  if (gtk_expander_get_child (expander) == NULL)
    gtk_expander_set_child (expander, new_model_text (get_result (item)));
}

/* Where each table of a combination came from. */
static void
add_inputs (GtkWidget *body, JsonArray *inputs)
{
  for (guint i = 0; i < dba_json_array_get_length (inputs); i++)
    {
      JsonObject *input = dba_json_array_get_object (inputs, i);
      gulong n_rows = dba_json_get_int (input, "rows", 0);
      g_autofree char *heading = g_strdup_printf (
          /* Translators: a table's name, a count, and a database's name. */
          ngettext ("%s: %'lu row from %s", "%s: %'lu rows from %s", n_rows),
          dba_json_get_string (input, "table"), n_rows, dba_json_get_string (input, "database"));

      dba_chat_box_add (body, dba_chat_line_new (heading, "caption-heading dim-label"));
      dba_chat_box_add (body, new_listing (dba_json_get_string (input, "sql") ?: ""));
    }
}

static GtkWidget *
build_tool_body (DbaChatItem *item)
{
  GtkWidget *body = dba_chat_box_new (GTK_ORIENTATION_VERTICAL, 9, "body");
  DbaToolResult *result = get_result (item);
  g_autofree char *sql = dup_sql (item);
  g_autofree char *command = dup_argument (item, "command");
  g_autofree char *masking = describe_masking (result);
  GtkWidget *expander = NULL;

  if (sql != NULL)
    dba_chat_box_add (body, new_listing (sql));
  else if (command != NULL)
    dba_chat_box_add (body, dba_chat_text_new (command, _ ("Command"), "monospace"));
  if (result == NULL)
    return body;

  add_inputs (body, dba_json_get_array (result->data, "inputs"));
  if (result->error_code != NULL)
    dba_chat_box_add (body, dba_chat_text_new (result->error_message ?: "", _ ("Error"), "error"));
  else if (result->rows == NULL)
    dba_chat_box_add (body, new_model_text (result));

  if (result->rows == NULL)
    return body;

  dba_chat_box_add (body, dba_chat_inset_new (dba_result_preview_new (result->rows, PREVIEW_ROWS)));
  if (masking != NULL)
    dba_chat_box_add (body, dba_chat_text_new (masking, _ ("Masked Columns"), "caption"));

  expander = dba_chat_box_add (body, gtk_expander_new (_ ("What the Model Read")));
  gtk_widget_add_css_class (expander, "caption");
  g_signal_connect_object (expander, "notify::expanded", G_CALLBACK (expanded_cb), item, 0);

  return body;
}

static char *
describe_outcome (DbaToolResult *result)
{
  g_autofree char *duration = dba_wording_duration (result->elapsed_us);
  gint64 n_changed = dba_json_get_int (result->data, "rows_affected", -1);
  g_autofree char *rows = NULL;

  if (g_strcmp0 (result->error_code, "refused") == 0)
    return g_strdup (_ ("Refused"));
  if (g_strcmp0 (result->error_code, "cancelled") == 0)
    return g_strdup (_ ("Stopped"));
  if (result->error_code != NULL)
    return g_strdup (_ ("Failed"));
  if (!dba_json_get_boolean (result->data, "valid", TRUE))
    return g_strdup (_ ("Not valid"));
  if (n_changed >= 0)
    return g_strdup_printf (ngettext ("%'lu row changed", "%'lu rows changed", n_changed),
                            (gulong) n_changed);
  if (result->rows == NULL)
    return g_steal_pointer (&duration);

  rows = dba_wording_rows (result->rows);

  return g_strjoin (" · ", rows, duration, dba_result_get_cost (result->rows), NULL);
}

static void
add_outcome (GtkWidget *summary, DbaToolResult *result)
{
  g_autofree char *masking = describe_masking (result);
  g_autofree char *outcome = describe_outcome (result);
  GtkWidget *label = NULL;

  if (masking != NULL)
    dba_ui_set_label (
        dba_chat_box_add (summary, gtk_image_new_from_icon_name ("view-conceal-symbolic")),
        masking);

  label = dba_chat_box_add (summary, gtk_label_new (outcome));
  gtk_widget_add_css_class (label, "caption");
  gtk_widget_add_css_class (label, "numeric");
  gtk_widget_add_css_class (label, result->error_code != NULL ? "warning" : "dim-label");
}

static GtkWidget *
new_show_result_button (DbaChatItem *item)
{
  return dba_action_button_new ("sidebar-show-right-symbolic", _ ("Show in Workspace"),
                                "chat.show-result", g_variant_new_uint32 (item->index));
}

static char *
dup_subject (DbaChatItem *item)
{
  const char *const names[] = { "title", "table", "query", "command", "pattern", "path", "name" };
  char *subject = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (names) && subject == NULL; i++)
    subject = dup_argument (item, names[i]);

  return subject ?: (item->folds_sql ? NULL : dup_sql (item)) ?: g_strdup ("");
}

/* Returns: NULL if the step has nothing to open. */
static GtkWidget *
new_open_button (DbaChatItem *item)
{
  DbaToolResult *result = get_result (item);
  g_autofree char *sql = dup_sql (item);

  if (is_elsewhere (item))
    return result->rows != NULL ? new_show_result_button (item) : NULL;
  if (result != NULL && dba_json_get_object (result->data, "tab") != NULL)
    return dba_action_button_new ("sidebar-show-right-symbolic", _ ("Open in Workspace"),
                                  "chat.open-tab", g_variant_new_uint32 (item->index));
  if (result != NULL && result->rows != NULL)
    return new_show_result_button (item);

  return sql != NULL ? dba_open_sql_button_new (sql) : NULL;
}

GtkWidget *
dba_tool_row_new (DbaChatItem *item)
{
  DbaToolResult *result = get_result (item);
  GtkWidget *button = new_open_button (item);
  g_autofree char *subject = dup_subject (item);
  g_autofree char *name = dba_text_shorten (item->text, 24);
  ToolLook look = { name, name, "system-run-symbolic" };
  DbaFold *fold = NULL;

  if (g_str_has_prefix (item->text, DBA_MCP_PREFIX))
    {
      look = (ToolLook){ name, _ ("MCP"), "application-x-addon-symbolic" };
      g_free (subject);
      subject = g_strjoin (" ", item->text + strlen (DBA_MCP_PREFIX), item->detail, NULL);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (looks); i++)
    if (g_str_equal (item->text, looks[i].name))
      look = (ToolLook){ name, _ (looks[i].title), looks[i].icon };

  fold = dba_fold_new (item,
                       result != NULL ? gtk_image_new_from_icon_name (look.icon)
                                      : g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, NULL),
                       look.title, build_tool_body);
  if (get_source (item) != NULL && !g_str_equal (item->text, "combine"))
    dba_chat_box_add (fold->summary, new_source_label (get_source (item)));
  dba_fold_add_subject (fold, subject, TRUE);
  if (result != NULL)
    add_outcome (fold->summary, result);
  else
    dba_chat_box_add (fold->summary, dba_chat_clock_new (item->created));

  if (button != NULL)
    dba_chat_box_add (fold->header, button);
  else
    gtk_widget_add_css_class (fold->button, "alone");
  if (result != NULL)
    dba_source_list_append (GTK_BOX (fold->row), result->data);

  return fold->row;
}

static GtkWidget *
build_reasoning_body (DbaChatItem *item)
{
  return (item->live ? dba_chat_scrolled_text_new : dba_chat_text_new) (item->text, _ ("Reasoning"),
                                                                        "body dim-label");
}

static void
append_reasoning (GtkTextView *view, const char *text)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer (view);
  int n_shown = gtk_text_buffer_get_char_count (buffer);
  GtkTextIter end;

  if (g_utf8_strlen (text, -1) <= n_shown)
    return;

  gtk_text_buffer_get_end_iter (buffer, &end);
  gtk_text_buffer_insert (buffer, &end, g_utf8_offset_to_pointer (text, n_shown), -1);
  gtk_text_view_scroll_mark_onscreen (view, gtk_text_buffer_get_insert (buffer));
}

static void
reasoning_changed_cb (GObject *row)
{
  DbaFold *fold = dba_fold_get (GTK_WIDGET (row));
  GtkWidget *spinner = gtk_widget_get_first_child (fold->summary);

  gtk_widget_set_visible (spinner, fold->item->live);
  gtk_widget_set_visible (gtk_widget_get_next_sibling (spinner), !fold->item->live);
  if (GTK_IS_SCROLLED_WINDOW (fold->body))
    append_reasoning (
        GTK_TEXT_VIEW (gtk_scrolled_window_get_child (GTK_SCROLLED_WINDOW (fold->body))),
        fold->item->text);
}

GtkWidget *
dba_reasoning_row_new (DbaChatItem *item)
{
  DbaFold *fold = dba_fold_new (item, gtk_image_new_from_icon_name ("dialog-information-symbolic"),
                                _ ("Reasoning"), build_reasoning_body);
  GtkWidget *row = fold->row;

  gtk_box_prepend (GTK_BOX (fold->summary),
                   g_object_new (GTK_TYPE_SPINNER, "spinning", TRUE, NULL));
  g_signal_connect_object (item, "changed", G_CALLBACK (reasoning_changed_cb), row,
                           G_CONNECT_SWAPPED);
  reasoning_changed_cb (G_OBJECT (row));

  return row;
}

GtkWidget *
dba_result_row_new (DbaChatItem *item)
{
  DbaToolResult *result = get_result (item);
  gboolean whole = item->is_chart || dba_result_get_n_rows (result->rows) <= WHOLE_ROWS;
  GtkWidget *row = dba_chat_box_new (GTK_ORIENTATION_VERTICAL, 0, "result");
  GtkWidget *footer = dba_chat_box_new (GTK_ORIENTATION_HORIZONTAL, 0, "result-footer");
  g_autofree char *rows = dba_wording_rows (result->rows);
  /* Translators: a count such as "37 rows", and how many of them are in view. */
  g_autofree char *some = g_strdup_printf (_ ("%s, %d shown"), rows, PREVIEW_ROWS);

  if (item->is_chart)
    {
      GtkWidget *chart = dba_chat_box_add (row, dba_chart_view_new (FALSE));

      gtk_widget_set_size_request (chart, -1, CHART_HEIGHT);
      dba_chart_view_set_result (DBA_CHART_VIEW (chart), result->rows, result->chart);
    }
  else
    dba_chat_box_add (row,
                      dba_result_preview_new (result->rows, whole ? WHOLE_ROWS : PREVIEW_ROWS));

  gtk_widget_set_hexpand (
      dba_chat_box_add (footer, dba_chat_line_new (whole ? rows : some, "caption dim-label")),
      TRUE);
  if (get_source (item) != NULL)
    dba_chat_box_add (footer, new_source_label (get_source (item)));
  if (result->sql != NULL && !is_elsewhere (item))
    dba_chat_box_add (footer, dba_open_sql_button_new (result->sql));
  dba_chat_box_add (footer, new_show_result_button (item));
  dba_chat_box_add (row, footer);
  gtk_widget_set_overflow (row, GTK_OVERFLOW_HIDDEN);

  return row;
}
