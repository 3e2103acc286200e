#pragma once

#include "agent/dba-roles.h"
#include "agent/dba-step.h"

typedef enum
{
  DBA_ROLE_DEFAULT,
  DBA_ROLE_INFERRED,
  DBA_ROLE_EXPLICIT,
} DbaRoleSource;

/* How a question is to be answered. Its step owns it, and it is not changed afterwards. */
struct _DbaRoute
{
  const DbaQuestionIntent *intent;
  const DbaRole *role;
  DbaRoleSource role_source;
  const DbaAnswerFormat *format; /* or NULL */
  DbaComponents components;      /* of the choice, or else of the role */
  gboolean chosen;               /* the person chose the components, in any of the three ways */
  double confidence;             /* in the intent, from 0 to 1 */
  GStrv words;                   /* of the question, that decided the intent; never NULL */
  char *guidance;                /* the prompt in data/prompts/guidance that suits it, or NULL */
  char *database;                /* the one among several that it is about, or NULL */
};

/* Needs no model and does not block. @choice and @guards may be NULL. */
DbaRoute *dba_route_new (const char *question, const DbaChoice *choice, GPtrArray *guards);
void dba_route_free (DbaRoute *self);

/* Blocks. Where the question names none of several databases, looks for it in their descriptions
 * and schemas. */
void dba_route_match_database (DbaRoute *self, const char *question, GPtrArray *guards,
                               GCancellable *cancellable);

/* A translated sentence on why the role is what it is. */
char *dba_route_dup_reason (const DbaRoute *self);

/* "default", "inferred" or "explicit". */
const char *dba_route_get_source_name (const DbaRoute *self);

/* False only for a chosen role that runs no queries. */
gboolean dba_route_may_execute (const DbaRoute *self);

/* The rows to fetch where @usual would be fetched without roles. A guess never lowers it. */
guint64 dba_route_get_data_limit (const DbaRoute *self, guint64 usual);

/* What the answer gives. A guess adds the query and the rows to the role's components, and
 * takes no samples. */
DbaComponents dba_route_get_given (const DbaRoute *self);

/* The part of that to show at once, with the rest folded away: all that was chosen, or for a guess
 * the rows and what the question is about. */
DbaComponents dba_route_get_unfolded (const DbaRoute *self);

/* The one of @guards that has the name @database, or else the first. */
DbaGuard *dba_route_find_guard (const char *database, GPtrArray *guards);

/* The stored form. NULL if @object, which may be NULL, is no route. */
JsonObject *dba_route_to_json (const DbaRoute *self);
DbaRoute *dba_route_from_json (JsonObject *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaRoute, dba_route_free)
