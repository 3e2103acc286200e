#include "ui/health/dba-health-page.h"

#include "base/dba-error.h"
#include "guard/dba-guard-health.h"
#include "ui/common/dba-job-bar.h"
#include "ui/common/dba-status-page.h"
#include "ui/common/dba-ui.h"
#include "ui/health/dba-health-rows.h"

#include <glib/gi18n.h>

#define DBA_TYPE_HEALTH_PAGE (dba_health_page_get_type ())
G_DECLARE_FINAL_TYPE (DbaHealthPage, dba_health_page, DBA, HEALTH_PAGE, GtkBox)

struct _DbaHealthPage
{
  GtkBox parent_instance;

  GtkStack *stack;
  AdwStatusPage *status;
  GtkWidget *retry;
  GtkScrolledWindow *scroller;
  GtkImage *emblem;
  GtkLabel *verdict;
  GtkLabel *summary;
  AdwBin *findings;
  AdwBin *sections;
  DbaJobBar *job_bar;
  GtkWidget *footer;
  GtkLabel *origin;

  DbaGuard *guard;
  DbaJob *job;
  DbaHealthReport *report; /* which the lists borrow; or NULL */
  gboolean is_stale;
};

G_DEFINE_FINAL_TYPE (DbaHealthPage, dba_health_page, GTK_TYPE_BOX)

typedef struct
{
  DbaGuard *guard;
  gboolean deep;
  DbaHealthReport *report;
  GError *error;
} Examination;

static void
set_busy (DbaHealthPage *self, gboolean busy)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "health.refresh", !busy);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "health.scan", !busy);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "health.copy", self->report != NULL);
  gtk_widget_set_visible (self->retry, !busy && self->report == NULL);
}

static void
show_summary (DbaHealthPage *self)
{
  static const char *const verdicts[] = {
    N_ ("No Problems Found"),
    [DBA_SEVERITY_NOTICE] = N_ ("In Good Shape"),
    [DBA_SEVERITY_WARNING] = N_ ("Worth a Look"),
    [DBA_SEVERITY_CRITICAL] = N_ ("Needs Attention"),
  };
  const DbaHealthReport *report = self->report;
  const DbaHealthFinding *worst = report->findings->len > 0 ? report->findings->pdata[0] : NULL;
  guint n_complete = dba_health_report_count_sections (report, DBA_SECTION_COMPLETE);
  guint n_short = dba_health_report_count_sections (report, DBA_SECTION_PARTIAL)
                  + dba_health_report_count_sections (report, DBA_SECTION_UNAVAILABLE);
  g_autofree char *counts = dba_health_report_dup_summary (report);
  g_autoptr (GString) text = g_string_new (counts);

  if (worst == NULL)
    g_string_printf (text, ngettext ("%u check passed", "%u checks passed", n_complete),
                     n_complete);
  if (n_short > 0)
    g_string_append_printf (
        g_string_append (text, " · "),
        ngettext ("%u check could not be completed", "%u checks could not be completed", n_short),
        n_short);

  dba_health_mark (self->emblem, worst != NULL ? worst->severity : 0);
  gtk_widget_add_css_class (GTK_WIDGET (self->emblem), "health-emblem");
  gtk_label_set_text (self->verdict, _ (verdicts[worst != NULL ? worst->severity : 0]));
  gtk_label_set_text (self->summary, text->str);
}

/* Takes @report. */
static void
show_report (DbaHealthPage *self, DbaHealthReport *report)
{
  g_autoptr (DbaHealthReport) old = g_steal_pointer (&self->report);
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autofree char *time = g_date_time_format (now, "%X");
  g_autofree char *origin =
      g_strdup_printf (report->deep ? _ ("%s · Scanned deeply at %s") : _ ("%s · Checked at %s"),
                       report->server, time);

  self->report = report;
  show_summary (self);
  adw_bin_set_child (self->findings, dba_health_findings_new (report, self->guard));
  adw_bin_set_child (self->sections, dba_health_sections_new (report, self->guard));
  gtk_label_set_text (self->origin, origin);
  gtk_widget_set_visible (self->footer, TRUE);
  gtk_stack_set_visible_child (self->stack, GTK_WIDGET (self->scroller));
}

static gboolean
examination_run (gpointer data, DbaProgress *progress, GCancellable *cancellable, GError **error)
{
  Examination *self = data;
  DbaHealthOptions options = { .deep = self->deep, .progress = progress };

  self->report = dba_guard_check_own_health (self->guard, &options, cancellable, &self->error);
  return TRUE;
}

/* After a failure, the last report stays. */
static void
examination_done (gpointer widget, gpointer data)
{
  DbaHealthPage *self = widget;
  Examination *examination = data;
  g_autofree char *cause = NULL;

  if (examination->report != NULL)
    show_report (self, g_steal_pointer (&examination->report));
  else if (self->report != NULL)
    dba_ui_report (widget, examination->error);
  else if (dba_error_is_cancelled (examination->error))
    dba_status_page_set (self->status, "dba-health-symbolic", _ ("Check Cancelled"), NULL);
  else
    {
      cause = dba_error_describe (examination->error);
      dba_status_page_set (self->status, "dialog-warning-symbolic", _ ("Cannot Check the Database"),
                           cause);
    }

  set_busy (self, FALSE);
}

static void
examination_free (gpointer data)
{
  Examination *self = data;

  g_object_unref (self->guard);
  g_clear_pointer (&self->report, dba_health_report_free);
  g_clear_error (&self->error);
  g_free (self);
}

static void
examine (DbaHealthPage *self, gboolean deep)
{
  static const DbaJobType type = { examination_run, examination_done, NULL, examination_free };
  Examination *examination = g_new (Examination, 1);

  self->is_stale = FALSE;
  *examination = (Examination){ g_object_ref (self->guard), deep };
  dba_status_page_set (self->status, "dba-health-symbolic", _ ("Checking…"),
                       _ ("Nothing in the database is changed"));
  set_busy (self, TRUE);
  dba_job_start (&self->job, &type, self, examination);
  dba_job_bar_watch (self->job_bar, &self->job, deep ? _ ("Scanning…") : _ ("Checking…"));
}

static void
examine_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  examine (DBA_HEALTH_PAGE (widget), g_str_equal (name, "health.scan"));
}

static void
copy_action (GtkWidget *widget, const char *name, GVariant *parameter)
{
  g_autofree char *text = dba_health_report_to_text (DBA_HEALTH_PAGE (widget)->report, "table", 0);

  gdk_clipboard_set_text (gtk_widget_get_clipboard (widget), text);
  dba_ui_toast (widget, _ ("Copied the report"));
}

/* A deep scan is too dear to throw away unasked. */
static void
catalog_changed_cb (DbaHealthPage *self)
{
  self->is_stale = self->report != NULL && !self->report->deep && self->job == NULL;
}

/* Someone who comes back from building an index should not be told to build it. */
static void
dba_health_page_map (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (dba_health_page_parent_class)->map (widget);

  if (DBA_HEALTH_PAGE (widget)->is_stale)
    examine (DBA_HEALTH_PAGE (widget), FALSE);
}

static void
dba_health_page_dispose (GObject *object)
{
  dba_job_abandon (&DBA_HEALTH_PAGE (object)->job);

  G_OBJECT_CLASS (dba_health_page_parent_class)->dispose (object);
}

static void
dba_health_page_finalize (GObject *object)
{
  DbaHealthPage *self = DBA_HEALTH_PAGE (object);

  g_clear_pointer (&self->report, dba_health_report_free);
  g_clear_object (&self->guard);

  G_OBJECT_CLASS (dba_health_page_parent_class)->finalize (object);
}

static void
dba_health_page_class_init (DbaHealthPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = dba_health_page_dispose;
  G_OBJECT_CLASS (klass)->finalize = dba_health_page_finalize;
  widget_class->map = dba_health_page_map;

  g_type_ensure (DBA_TYPE_JOB_BAR);
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/health/dba-health-page.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, stack);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, status);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, retry);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, scroller);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, emblem);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, verdict);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, summary);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, findings);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, sections);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, job_bar);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, footer);
  gtk_widget_class_bind_template_child (widget_class, DbaHealthPage, origin);

  gtk_widget_class_install_action (widget_class, "health.refresh", NULL, examine_action);
  gtk_widget_class_install_action (widget_class, "health.scan", NULL, examine_action);
  gtk_widget_class_install_action (widget_class, "health.copy", NULL, copy_action);
}

static void
dba_health_page_init (DbaHealthPage *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

/* The state keeps nothing: a tab that comes back must not start a deep scan by itself. */
GtkWidget *
dba_health_page_new (DbaCore *core, DbaGuard *guard, JsonObject *state)
{
  DbaHealthPage *self = g_object_new (DBA_TYPE_HEALTH_PAGE, NULL);

  self->guard = g_object_ref (guard);
  g_signal_connect_object (dba_guard_get_connection (guard), "catalog-changed",
                           G_CALLBACK (catalog_changed_cb), self, G_CONNECT_SWAPPED);
  examine (self, FALSE);

  return GTK_WIDGET (self);
}
