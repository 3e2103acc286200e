#pragma once

#include <adwaita.h>

/* A result in a few words, with its reasons below. It is hidden until it is set. */
#define DBA_TYPE_VERDICT_CARD (dba_verdict_card_get_type ())
G_DECLARE_FINAL_TYPE (DbaVerdictCard, dba_verdict_card, DBA, VERDICT_CARD, GtkBox)

/* @verdict is a word of dba_pace_get_name() or dba_match_get_verdict(), or "error", and sets the
 * tone. The texts are plain. A NULL @title hides the card. */
void dba_verdict_card_set (DbaVerdictCard *self, const char *verdict, const char *title,
                           const char *text);
void dba_verdict_card_set_error (DbaVerdictCard *self, const char *title, const GError *error);

/* Until it is next set. */
void dba_verdict_card_offer (DbaVerdictCard *self, const char *label, const char *action);
