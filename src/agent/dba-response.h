#pragma once

#include "agent/dba-parts.h"

/* What came of one turn. It borrows from the steps. */
typedef struct
{
  GPtrArray *steps;
  guint first;                 /* the index of the turn's question */
  const DbaRoute *route;       /* NULL for a turn that was stored without one */
  const DbaParts *parts;       /* never NULL */
  const char *text;            /* the answer */
  const char *query;           /* or NULL */
  const char *report;          /* the last one of the turn, as Markdown; or NULL */
  const DbaToolResult *result; /* the last that has rows, or NULL */
  DbaComponents given;         /* as dba_route_get_given() */
  DbaComponents unfolded;      /* as dba_route_get_unfolded() */
  gboolean shows_text;         /* false if the format wants none, and there is something else */
  GStrv warnings;
} DbaResponse;

/* For the last turn of @steps. Returns: whether they end in an answer. */
gboolean dba_response_init (DbaResponse *self, GPtrArray *steps);
void dba_response_clear (DbaResponse *self);

/* One component as Markdown, without a heading; NULL if it is absent. For the rows, this and the
 * two below read the whole result, so they are not for the main loop. */
char *dba_response_dup_component (const DbaResponse *self, DbaComponents component);

/* Whether the component goes under its title, among the unfolded ones. */
gboolean dba_response_needs_heading (const DbaResponse *self, DbaComponents component);

/* The text and the unfolded components. */
char *dba_response_to_markdown (const DbaResponse *self);

/* What "ask --json" prints. @conversation, an id, may be NULL. */
char *dba_response_to_json (const DbaResponse *self, const char *conversation);

/* A translated line on the size and the columns of the result; NULL if there is none. */
char *dba_response_dup_data_summary (const DbaResponse *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (DbaResponse, dba_response_clear)
