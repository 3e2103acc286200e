/* A libFuzzer target for a model's reply on each wire, and the calls written into its text. Where
 * the reads happen to end makes no difference. */

#include "agent/dba-plain-calls.h"
#include "fuzz.h"
#include "llm/dba-reply.h"

static void
event_cb (DbaModelEvent event, const char *text, const char *url, gpointer user_data)
{
  g_assert_true (g_utf8_validate (text, -1, NULL));
}

static DbaMessage *
read_reply (const DbaProvider *provider, const char *bytes, gsize length, gsize step)
{
  DbaModelConfig config = { provider, provider->id, "m" };
  g_autoptr (DbaReply) reply = dba_reply_new (&config, event_cb, NULL);
  g_autoptr (GError) error = NULL;
  DbaMessage *message = NULL;
  gboolean is_fed = TRUE;

  for (gsize at = 0; is_fed && at < length; at += step)
    is_fed = dba_reply_feed (reply, bytes + at, MIN (step, length - at), &error);

  message = is_fed ? dba_reply_finish (reply, &error) : NULL;
  check_outcome (message != NULL, &error);
  return message;
}

static void
check_wire (const DbaProvider *provider, const char *bytes, gsize length)
{
  g_autoptr (DbaMessage) whole = read_reply (provider, bytes, length, length);
  g_autoptr (DbaMessage) cut = whole != NULL ? read_reply (provider, bytes, length, 7) : NULL;

  if (whole == NULL)
    return;

  g_assert_nonnull (cut);
  g_assert_cmpstr (whole->text, ==, cut->text);
  g_assert_cmpuint (whole->tool_calls->len, ==, cut->tool_calls->len);
  json_object_unref (dba_message_to_json (whole));
}

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) data, (gssize) size);
  g_autoptr (DbaMessage) plain = dba_message_new (DBA_MESSAGE_ASSISTANT, text);

  for (const DbaProvider *const *provider = dba_providers_get_all (); *provider; provider++)
    check_wire (*provider, (const char *) data, size);

  if (!dba_plain_calls_recover_json (plain))
    dba_plain_calls_recover_sql (plain, &dba_dialect_postgres, 200);

  g_assert_true (g_utf8_validate (plain->text, -1, NULL));
  return 0;
}
