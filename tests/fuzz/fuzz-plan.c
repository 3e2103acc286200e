/* A libFuzzer target for saved plans. What opens must be a sound tree, and open again once saved.
 */

#include "app/dba-plan-file.h"
#include "base/dba-json.h"
#include "fuzz.h"

int
LLVMFuzzerTestOneInput (const uint8_t *data, size_t size)
{
  g_autofree char *text = g_utf8_make_valid ((const char *) data, size);
  g_autoptr (GError) error = NULL;
  g_autoptr (DbaPlan) plan = dba_plan_parse (text, &error);
  g_autoptr (DbaPlan) again = NULL;
  g_autoptr (JsonObject) object = NULL;
  g_autofree char *stored = NULL;
  g_autofree char *words = NULL;

  g_assert ((plan == NULL) == (error != NULL));
  if (plan == NULL)
    return 0;

  for (guint i = 0; i < plan->nodes->len; i++)
    {
      const DbaPlanNode *node = plan->nodes->pdata[i];

      g_assert (node->id == i && (i == 0 ? node->parent == NULL : node->parent->id < i));
      g_assert (!(node->self_ms < 0) && node->share >= 0 && node->share <= 1);
    }

  words = dba_plan_to_text (plan, 2000);
  g_assert (g_utf8_validate (words, -1, NULL));

  object = dba_plan_to_json (plan);
  stored = dba_json_object_to_string (object);
  again = dba_plan_parse (stored, &error);
  g_assert_no_error (error);
  g_assert (again->nodes->len == plan->nodes->len);
  return 0;
}
