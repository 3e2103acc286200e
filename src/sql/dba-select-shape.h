#pragma once

#include "sql/dba-tokens.h"

/* How one SELECT joins, groups and sums, as ranges of its tokens. It is read loosely, for advice:
 * nothing may be allowed or refused by it. */

typedef struct
{
  guint from;
  guint to;
} DbaTokenRange;

typedef struct
{
  DbaTokenRange table;  /* empty for a subquery, a function or a WITH query */
  guint label;          /* the token that qualifies its columns, or G_MAXUINT */
  DbaTokenRange shared; /* what is within the parentheses of USING */
  gboolean natural;
} DbaJoinedSource;

typedef struct
{
  GArray *sources; /* of DbaJoinedSource */
  GArray *terms;   /* of DbaTokenRange: the conditions of ON and WHERE that must all hold */
  GArray *groups;  /* of DbaTokenRange, with positions and aliases replaced by what they name */
  GArray *sums;    /* of DbaTokenRange: calls of SUM, TOTAL and AVG without DISTINCT */
} DbaSelectShape;

/* @select is the index of the word SELECT. Its subqueries are not looked into. */
DbaSelectShape *dba_select_shape_new (const DbaTokens *tokens, guint select);
void dba_select_shape_free (DbaSelectShape *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaSelectShape, dba_select_shape_free)
