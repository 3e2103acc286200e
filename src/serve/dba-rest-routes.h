#pragma once

#include "app/dba-core.h"
#include "serve/dba-rest-exchange.h"

typedef struct
{
  DbaCore *core;
  GPtrArray *guards;
  DbaExchange *exchange;
  char *name; /* what the path has after a route that ends in a slash */
} DbaRestRequest;

/* Each blocks, on a worker thread, and returns the reply's JSON. */
char *dba_rest_list_roles (const DbaRestRequest *request, GError **error);
char *dba_rest_list_formats (const DbaRestRequest *request, GError **error);
char *dba_rest_list_intents (const DbaRestRequest *request, GError **error);
char *dba_rest_list_drivers (const DbaRestRequest *request, GError **error);
char *dba_rest_list_schemas (const DbaRestRequest *request, GError **error);
char *dba_rest_get_schema (const DbaRestRequest *request, GError **error);
char *dba_rest_ask (const DbaRestRequest *request, GError **error);
