#include "ui/workspace/dba-tab.h"

#include "base/dba-json.h"
#include "ui/diagram/dba-diagram-view.h"
#include "ui/document/dba-document-page.h"
#include "ui/health/dba-health-page.h"
#include "ui/knowledge/dba-knowledge-page.h"
#include "ui/plan/dba-plan-page.h"
#include "ui/tuning/dba-index-page.h"
#include "ui/tuning/dba-rewrite-page.h"
#include "ui/workspace/dba-query-page.h"
#include "ui/workspace/dba-rows-page.h"
#include "ui/workspace/dba-table-page.h"

typedef struct
{
  const char *id;
  gboolean needs_database;
  GtkWidget *(*build) (DbaTab *tab);
  void (*save) (GtkWidget *page, JsonObject *state); /* may be NULL */

  /* In place of both, for a page that keeps the state up to date itself. */
  GtkWidget *(*new_page) (DbaCore *core, DbaGuard *guard, JsonObject *state);
} Kind;

struct _DbaTab
{
  AdwBin parent_instance;

  const Kind *kind;
  DbaCore *core;
  DbaGuard *guard;
  JsonObject *state;
  gboolean busy;
};

G_DEFINE_FINAL_TYPE (DbaTab, dba_tab, ADW_TYPE_BIN)

enum
{
  PROP_TITLE = 1,
  PROP_BUSY,
  N_PROPS
};

static GParamSpec *properties[N_PROPS];
static guint changed_signal;

static void
page_changed_cb (DbaTab *self)
{
  g_signal_emit (self, changed_signal, 0);
}

static GtkWidget *
build_query (DbaTab *self)
{
  GtkWidget *page = dba_query_page_new (self->core, self->guard, self->state);

  g_object_bind_property (page, "title", self, "title", G_BINDING_SYNC_CREATE);
  g_object_bind_property (page, "busy", self, "busy", G_BINDING_DEFAULT);
  g_signal_connect_object (page, "changed", G_CALLBACK (page_changed_cb), self, G_CONNECT_SWAPPED);

  return page;
}

static void
save_query (GtkWidget *page, JsonObject *state)
{
  dba_query_page_save_state (DBA_QUERY_PAGE (page), state);
}

static GtkWidget *
build_table (DbaTab *self)
{
  GtkWidget *page =
      dba_table_page_new (self->core, self->guard, dba_json_get_string (self->state, "schema"),
                          dba_json_get_string (self->state, "table") ?: "");

  dba_table_page_set_view (DBA_TABLE_PAGE (page), dba_json_get_string (self->state, "view"));
  return page;
}

static void
save_table (GtkWidget *page, JsonObject *state)
{
  dba_json_set_string (state, "view", dba_table_page_get_view (DBA_TABLE_PAGE (page)));
}

static GtkWidget *
build_diagram (DbaTab *self)
{
  return dba_diagram_view_new (self->core, self->guard);
}

static const Kind kinds[] = {
  { "query", FALSE, build_query, save_query },
  { "table", TRUE, build_table, save_table },
  { "diagram", TRUE, build_diagram, NULL },
  { "plan", FALSE, .new_page = dba_plan_page_new },
  { "health", TRUE, .new_page = dba_health_page_new },
  { "document", TRUE, .new_page = dba_document_page_new },
  { "knowledge", TRUE, .new_page = dba_knowledge_page_new },
  { "index", TRUE, .new_page = dba_index_page_new },
  { "rows", FALSE, .new_page = dba_rows_page_new },
  { "rewrite", TRUE, .new_page = dba_rewrite_page_new },
};

static void
dba_tab_map (GtkWidget *widget)
{
  dba_tab_get_page (DBA_TAB (widget));

  GTK_WIDGET_CLASS (dba_tab_parent_class)->map (widget);
}

static void
dba_tab_get_property (GObject *object, guint id, GValue *value, GParamSpec *pspec)
{
  DbaTab *self = DBA_TAB (object);

  if (id == PROP_TITLE)
    g_value_set_string (value, dba_json_get_string (self->state, "title") ?: "");
  else
    g_value_set_boolean (value, self->busy);
}

static void
dba_tab_set_property (GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  DbaTab *self = DBA_TAB (object);

  if (id == PROP_TITLE)
    dba_json_set_string (self->state, "title", g_value_get_string (value));
  else
    self->busy = g_value_get_boolean (value);
}

static void
set_busy_cb (GtkWidget *widget, const char *action, GVariant *busy)
{
  g_object_set (widget, "busy", g_variant_get_boolean (busy), NULL);
}

static void
dba_tab_finalize (GObject *object)
{
  DbaTab *self = DBA_TAB (object);

  g_clear_object (&self->core);
  g_clear_object (&self->guard);
  g_clear_pointer (&self->state, json_object_unref);

  G_OBJECT_CLASS (dba_tab_parent_class)->finalize (object);
}

static void
dba_tab_class_init (DbaTabClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);

  object_class->get_property = dba_tab_get_property;
  object_class->set_property = dba_tab_set_property;
  object_class->finalize = dba_tab_finalize;
  GTK_WIDGET_CLASS (klass)->map = dba_tab_map;
  gtk_widget_class_install_action (GTK_WIDGET_CLASS (klass), "tab.set-busy", "b", set_busy_cb);

  properties[PROP_TITLE] = g_param_spec_string ("title", NULL, NULL, "", G_PARAM_READWRITE);
  properties[PROP_BUSY] = g_param_spec_boolean ("busy", NULL, NULL, FALSE, G_PARAM_READWRITE);
  g_object_class_install_properties (object_class, N_PROPS, properties);

  changed_signal = g_signal_new ("changed", DBA_TYPE_TAB, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 0);
}

static void
dba_tab_init (DbaTab *self)
{
}

DbaTab *
dba_tab_new (DbaCore *core, DbaGuard *guard, JsonObject *state)
{
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (g_strcmp0 (dba_json_get_string (state, "kind"), kinds[i].id) == 0
        && (guard != NULL || !kinds[i].needs_database))
      {
        DbaTab *self = g_object_new (DBA_TYPE_TAB, NULL);

        self->kind = &kinds[i];
        self->core = g_object_ref (core);
        self->state = json_object_ref (state);
        g_set_object (&self->guard, guard);
        return self;
      }

  return NULL;
}

/* Such a page may have a "busy" property and a "changed" signal of its own. */
static GtkWidget *
build_own (DbaTab *self)
{
  GtkWidget *page = self->kind->new_page (self->core, self->guard, self->state);

  if (g_object_class_find_property (G_OBJECT_GET_CLASS (page), "busy") != NULL)
    g_object_bind_property (page, "busy", self, "busy", G_BINDING_SYNC_CREATE);
  if (g_signal_lookup ("changed", G_OBJECT_TYPE (page)) != 0)
    g_signal_connect_object (page, "changed", G_CALLBACK (page_changed_cb), self,
                             G_CONNECT_SWAPPED);

  return page;
}

GtkWidget *
dba_tab_get_page (DbaTab *self)
{
  if (adw_bin_get_child (ADW_BIN (self)) == NULL)
    adw_bin_set_child (ADW_BIN (self), (self->kind->build ?: build_own) (self));

  return adw_bin_get_child (ADW_BIN (self));
}

JsonObject *
dba_tab_get_state (DbaTab *self)
{
  GtkWidget *page = adw_bin_get_child (ADW_BIN (self));

  if (page != NULL && self->kind->save != NULL)
    self->kind->save (page, self->state);

  return self->state;
}

static gboolean
same_member (JsonObject *a, JsonObject *b, const char *name)
{
  return g_strcmp0 (dba_json_get_string (a, name), dba_json_get_string (b, name)) == 0;
}

gboolean
dba_tab_matches (DbaTab *self, JsonObject *state)
{
  if (!same_member (self->state, state, "kind"))
    return FALSE;
  if (self->kind->new_page != NULL)
    return same_member (self->state, state, "key");
  if (self->kind->needs_database)
    return same_member (self->state, state, "schema") && same_member (self->state, state, "table");
  if (dba_json_get_string (state, "file") != NULL)
    return same_member (dba_tab_get_state (self), state, "file");

  return dba_json_get_boolean (state, "agent", FALSE)
         && dba_json_get_boolean (dba_tab_get_state (self), "agent", FALSE);
}

gboolean
dba_tab_is_query (DbaTab *self)
{
  return self->kind->build == build_query;
}
