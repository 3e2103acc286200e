/* The layout of a plan's graph. */

#include "support/test-support.h"

#include "db/dba-plan-build.h"
#include "ui/plan/dba-plan-scene.h"

static DbaPlan *
new_random_plan (guint32 seed, guint n_nodes)
{
  g_autoptr (GRand) dice = g_rand_new_with_seed (seed);
  DbaPlan *plan = dba_plan_new ("test");

  for (guint i = 0; i < n_nodes; i++)
    {
      DbaPlanNode *node = dba_plan_add_node (plan, DBA_PLAN_OTHER, "Step");

      if (i > 0)
        dba_plan_node_adopt (plan->nodes->pdata[g_rand_int_range (dice, seed % 2 * i / 2, i)],
                             node);
    }

  g_assert_true (dba_plan_arrange (plan, NULL));
  return plan;
}

static void
test_cards_are_apart (void)
{
  for (guint32 seed = 0; seed < 40; seed++)
    {
      g_autoptr (DbaPlan) plan = new_random_plan (seed, 1 + seed * 2);
      DbaPlanScene scene;

      dba_plan_scene_init (&scene, plan);
      for (guint i = 0; i < plan->nodes->len; i++)
        {
          graphene_rect_t card = dba_plan_scene_get_card (&scene, i);
          graphene_rect_t whole = GRAPHENE_RECT_INIT (0, 0, scene.width, scene.height);
          int right = 0;

          g_assert_true (graphene_rect_contains_rect (&whole, &card));
          g_assert_cmpint (dba_plan_scene_pick (&scene, card.origin.x + 1, card.origin.y + 1), ==,
                           i);

          scene.selected = i;
          if ((right = dba_plan_scene_find_next (&scene, 1, 0)) >= 0)
            g_assert_cmpfloat (dba_plan_scene_get_card (&scene, right).origin.x, >,
                               card.origin.x + card.size.width);
        }
      dba_plan_scene_clear (&scene);
    }
}

static void
test_quick_step_is_not_hot (void)
{
  const GdkRGBA accent = { 0, 0, 1, 1 };
  DbaPlanNode quick = { .self_ms = 0.02 }, slow = { .self_ms = 20 };

  g_assert_cmpfloat (dba_plan_metric_get_color (DBA_PLAN_METRIC_TIME, &quick, 1, &accent).red, ==,
                     0);
  g_assert_cmpfloat (dba_plan_metric_get_color (DBA_PLAN_METRIC_TIME, &slow, 1, &accent).red, >,
                     0.9);
}

int
main (int argc, char *argv[])
{
  dba_test_init (&argc, &argv);
  g_test_add_func ("/ui/plan-scene/cards-are-apart", test_cards_are_apart);
  g_test_add_func ("/ui/plan-scene/quick-step-is-not-hot", test_quick_step_is_not_hot);

  return g_test_run ();
}
