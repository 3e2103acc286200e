#include "ui/safety/dba-guard-notice.h"

#include <glib/gi18n.h>

struct _DbaGuardNotice
{
  AdwPreferencesGroup parent_instance;

  AdwPreferencesRow *row;
};

G_DEFINE_FINAL_TYPE (DbaGuardNotice, dba_guard_notice, ADW_TYPE_PREFERENCES_GROUP)

void
dba_guard_notice_set_engine (DbaGuardNotice *self, const DbaEngine *engine)
{
  g_autofree char *title = g_markup_printf_escaped (_ ("%s Has No Read-Only Mode"), engine->title);

  adw_preferences_row_set_title (self->row, title);
  gtk_widget_set_visible (GTK_WIDGET (self), engine->lacks_read_only_mode);
}

static void
dba_guard_notice_class_init (DbaGuardNoticeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/safety/dba-guard-notice.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaGuardNotice, row);
}

static void
dba_guard_notice_init (DbaGuardNotice *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
