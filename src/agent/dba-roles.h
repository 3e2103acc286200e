#pragma once

#include <glib.h>

/* The tables of components, roles, formats and intents. A title or a description is marked for
 * translation, and is shown through _(). Each list ends in a row whose id is NULL. */

/* What an answer can show besides its text. */
typedef enum
{
  DBA_COMPONENT_SQL = 1 << 0,
  DBA_COMPONENT_DATA = 1 << 1,
  DBA_COMPONENT_DATAFRAME = 1 << 2,
  DBA_COMPONENT_PLAN = 1 << 3,
  DBA_COMPONENT_METRICS = 1 << 4,
  DBA_COMPONENT_TIPS = 1 << 5,
  DBA_COMPONENT_DOCUMENTATION = 1 << 6,
  DBA_COMPONENT_EXAMPLES = 1 << 7,
  DBA_COMPONENT_SCHEMA = 1 << 8,
  DBA_COMPONENT_SAMPLES = 1 << 9,
} DbaComponents;

/* Either way of giving the result's rows. */
#define DBA_COMPONENTS_ROWS (DBA_COMPONENT_DATA | DBA_COMPONENT_DATAFRAME)

/* One component, or a preset of several. */
typedef struct
{
  const char *id;    /* such as "sql_query" */
  const char *alias; /* such as "sql"; or NULL */
  const char *title;
  DbaComponents components;
} DbaComponentSet;

/* In the order in which an answer shows them. */
const DbaComponentSet *dba_components_get_all (void);
const DbaComponentSet *dba_presets_get_all (void);

typedef struct
{
  const char *id; /* such as "data_analyst" */
  const char *title;
  const char *description;
  DbaComponents components;
  guint64 data_limit; /* 0 for a role that runs no queries */
  gboolean measures;  /* its plans have measured times, where that needs no approval */
  guint timeout_ms;   /* or 0 for the default */
} DbaRole;

const DbaRole *dba_roles_get_all (void);
const DbaRole *dba_roles_get_default (void);

typedef struct
{
  const char *id; /* such as "query_and_data" */
  const char *title;
  DbaComponents components;
  gboolean shows_text;
} DbaAnswerFormat;

const DbaAnswerFormat *dba_answer_formats_get_all (void);

typedef struct
{
  const char *id; /* such as "show_data" */
  const char *title;
  const char *role;      /* the id of the role that it suggests */
  DbaComponents subject; /* what such a question is about */
} DbaQuestionIntent;

const DbaQuestionIntent *dba_intents_get_all (void);

/* These take an id in any case, with spaces or hyphens for its underscores. An unknown one is
 * DBA_ERROR_USAGE, with the known ones as its hint. */
const DbaRole *dba_roles_find (const char *id, GError **error);
const DbaAnswerFormat *dba_answer_formats_find (const char *id, GError **error);
const DbaQuestionIntent *dba_intents_find (const char *id, GError **error);

/* From components and presets with commas between. Returns: 0 with an error. */
DbaComponents dba_components_parse (const char *list, GError **error);
GStrv dba_components_dup_ids (DbaComponents components);

/* What the person chose. Whatever is zero is left to the router. Components beat the format's,
 * which beat the role's. */
typedef struct
{
  const DbaRole *role;
  const DbaAnswerFormat *format;
  DbaComponents components;
} DbaChoice;
