#pragma once

#include "agent/dba-route.h"

typedef struct
{
  char *table;
  DbaResult *rows;
} DbaTableSample;

/* What an answer's route asks for besides its text and rows. Its step owns it, and it is not
 * changed afterwards. A member is NULL if it was not asked for, or there is nothing to give. */
struct _DbaParts
{
  char *database;         /* the connection that the parts are of */
  char *sql;              /* the query that the answer is about, whether or not it ran */
  char *plan;             /* an indented tree, for a fixed-width font */
  JsonObject *metrics;    /* numbers by name */
  GStrv tips;             /* sentences */
  char *documentation;    /* Markdown */
  GStrv examples;         /* statements, each under a comment */
  char *schema_context;   /* for a fixed-width font */
  GPtrArray *samples;     /* of DbaTableSample */
  GStrv warnings;         /* why a part that was chosen is missing */
  gboolean without_model; /* the answer is the tools' own output */
};

DbaParts *dba_parts_new (void);
void dba_parts_free (DbaParts *self);

/* Takes @table and @rows. */
void dba_parts_add_sample (DbaParts *self, char *table, DbaResult *rows);

/* One component as Markdown, without a heading. NULL if it is absent, as the rows always are. */
char *dba_parts_dup_markdown (const DbaParts *self, DbaComponents component);

/* The same for a terminal. */
char *dba_parts_dup_text (const DbaParts *self, DbaComponents component);

/* The stored form. NULL for a NULL @object. */
JsonObject *dba_parts_to_json (const DbaParts *self);
DbaParts *dba_parts_from_json (JsonObject *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaParts, dba_parts_free)
