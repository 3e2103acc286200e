#pragma once

#include <glib.h>
#include <stdint.h>

/* Each target defines this, and libFuzzer calls it. */
int LLVMFuzzerTestOneInput (const uint8_t *data, size_t size);

/* A call either gives something, or says why not in words that a label can show. Takes @error. */
static inline void
check_outcome (gboolean succeeded, GError **error)
{
  g_assert_true (succeeded == (*error == NULL));
  g_assert_true (succeeded || g_utf8_validate ((*error)->message, -1, NULL));
  g_clear_error (error);
}

/* Takes @text, which may be NULL. */
static inline void
check_text (char *text)
{
  g_assert_true (text == NULL || g_utf8_validate (text, -1, NULL));
  g_free (text);
}
