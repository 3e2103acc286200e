#pragma once

#include "db/dba-catalog.h"
#include "sql/dba-syntax.h"
#include "sql/dba-tokens.h"

/* A table or view as the server described it for one statement. */
typedef struct _DbaRelation DbaRelation;

/* A stored column: where values come from, and so what is masked. */
typedef struct
{
  DbaRelation *relation;
  char *name;
  char *type;
  gboolean hidden;      /* is left out of SELECT * */
  gboolean secret;      /* may hold anyone's data: a catalog's, or a view's of unknown text */
  gboolean is_computed; /* a view's, and not one stored column passed on under its own name */
  char *expression; /* SQL naming the other columns that it is made from, "*" for all; or NULL */
} DbaOrigin;

struct _DbaRelation
{
  char *schema;
  char *name;
  gboolean is_default;  /* its bare name finds it */
  gboolean is_system;   /* the engine's own */
  gboolean is_foreign;  /* in another database than the connection's */
  gboolean is_function; /* its rows are made from its arguments */
  gboolean is_view;
  gboolean cannot_roll_back;
  DbaNode *definition;  /* a view's QUERY; NULL if the account may not read it */
  GPtrArray *origins;   /* of DbaOrigin; for a view, none if its definition names them */
  GPtrArray *relatives; /* of DbaNode: a TABLE for each table whose rows it includes, and a MENTION
                           for each that includes its rows */
};

DbaRelation *dba_relation_new (const char *schema, const char *name);
void dba_relation_free (DbaRelation *self);

/* Appends a column and lends it. */
DbaOrigin *dba_relation_add_origin (DbaRelation *self, const char *name, const char *type);

void dba_relation_add_relative (DbaRelation *self, DbaNodeKind kind, const char *schema,
                                const char *name);

/* By name, in any case; or NULL. */
DbaOrigin *dba_relation_get_origin (DbaRelation *self, const char *name);

/* Calls @func with the tokens of each column and constraint of a CREATE TABLE statement. */
typedef void (*DbaDefinitionFunc) (DbaRelation *self, const DbaTokens *tokens, guint from,
                                   guint to);
void dba_relation_read_definitions (DbaRelation *self, const DbaDialect *dialect, const char *sql,
                                    DbaDefinitionFunc func);

/* Such a function: gives a generated column, which the relation has already, its expression. */
void dba_relation_read_generated (DbaRelation *self, const DbaTokens *tokens, guint from, guint to);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaRelation, dba_relation_free)
