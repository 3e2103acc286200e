#pragma once

#include <gio/gio.h>

/* g_test_init(), with a scratch home folder and no session bus. */
void dba_test_init (int *argc, char ***argv);

/* A path below the project's tests/ folder. */
char *dba_test_build_path (const char *name);

/* A path below the third-party data that lies beside the checkout, in ../shared/data. When that is
 * absent it marks the test as skipped, and returns NULL. */
char *dba_test_build_data_path (const char *name);

/* A path in a scratch folder of the running test. */
char *dba_test_build_scratch_path (const char *name);

#define dba_test_assert_holds(text, part)                                                          \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (strstr ((text) ?: "", part) == NULL)                                                       \
      g_assert_cmpstr (text, ==, part);                                                            \
  }                                                                                                \
  G_STMT_END
