#include "ui/tuning/dba-verdict-card.h"

#include "base/dba-error.h"
#include "ui/common/dba-widgets.h"

struct _DbaVerdictCard
{
  GtkBox parent_instance;
  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *text;
  GtkButton *button;
};

G_DEFINE_FINAL_TYPE (DbaVerdictCard, dba_verdict_card, GTK_TYPE_BOX)

static const struct
{
  const char *verdicts, *tone, *icon;
} tones[] = {
  { "^(same|faster)$", "good", "emblem-ok-symbolic" },
  { "^(unsure|slower)$", "doubtful", "dialog-warning-symbolic" },
  { "^(different|error)$", "bad", "dialog-error-symbolic" },
  { "", "plain", "dialog-information-symbolic" },
};

static void
dba_verdict_card_class_init (DbaVerdictCardClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_css_name (widget_class, "verdictcard");
  gtk_widget_class_set_template_from_resource (widget_class,
                                               "/org/dbagent/App/ui/tuning/dba-verdict-card.ui");
  gtk_widget_class_bind_template_child (widget_class, DbaVerdictCard, icon);
  gtk_widget_class_bind_template_child (widget_class, DbaVerdictCard, title);
  gtk_widget_class_bind_template_child (widget_class, DbaVerdictCard, text);
  gtk_widget_class_bind_template_child (widget_class, DbaVerdictCard, button);
}

static void
dba_verdict_card_init (DbaVerdictCard *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
dba_verdict_card_set (DbaVerdictCard *self, const char *verdict, const char *title,
                      const char *text)
{
  guint i = 0;

  while (!g_regex_match_simple (tones[i].verdicts, verdict ?: "", 0, 0))
    i++;

  gtk_widget_set_css_classes (GTK_WIDGET (self), (const char *[]){ tones[i].tone, NULL });
  gtk_image_set_from_icon_name (self->icon, tones[i].icon);
  gtk_label_set_text (self->title, title ?: "");
  dba_label_show_text (self->text, text);
  gtk_widget_set_visible (GTK_WIDGET (self->button), FALSE);
  gtk_widget_set_visible (GTK_WIDGET (self), title != NULL);
}

void
dba_verdict_card_set_error (DbaVerdictCard *self, const char *title, const GError *error)
{
  g_autofree char *text = dba_error_describe (error);

  dba_verdict_card_set (self, "error", dba_error_is_cancelled (error) ? NULL : title, text);
}

void
dba_verdict_card_offer (DbaVerdictCard *self, const char *label, const char *action)
{
  gtk_button_set_label (self->button, label);
  gtk_actionable_set_action_name (GTK_ACTIONABLE (self->button), action);
  gtk_widget_set_visible (GTK_WIDGET (self->button), TRUE);
}
