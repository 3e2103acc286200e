#pragma once

#include "llm/dba-model.h"
#include "support/test-http.h"
#include "support/test-support.h"

#define DBA_TEST_KEY "sk-planted-key"

/* A model of @provider at @server, with that key. @name may be NULL. */
DbaModel *dba_test_model_new (DbaTestHttp *server, const char *provider, const char *name);

/* Sends one question, with no tools. */
DbaMessage *dba_test_model_ask (DbaModel *model, DbaModelFunc func, gpointer user_data,
                                GCancellable *cancellable, GError **error);

/* The text of tests/llm/wires/@provider/@name. */
char *dba_test_load_wire_file (const char *provider, const char *name);

/* The order of members does not count. */
void dba_test_assert_same_json (const char *actual, const char *expected);
