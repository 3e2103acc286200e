#pragma once

#include "agent/dba-step.h"

/* What checking an answer against its results found. No model takes part. */

typedef enum
{
  DBA_SUPPORT_NONE,
  DBA_SUPPORT_CELL,
  DBA_SUPPORT_ROW_COUNT,
  DBA_SUPPORT_TOTAL, /* the sum of a column */
} DbaSupport;

/* A number that the answer states. Those that are no claim about rows are not listed. */
typedef struct
{
  guint start; /* in bytes of the answer's text */
  guint end;
  DbaSupport support;
  guint step; /* the index in the history of the result that supports it */
  guint64 row;
  guint column;
} DbaFigure;

typedef enum
{
  DBA_WARNING_MULTIPLIED_SUM,
  DBA_WARNING_CUT_OFF,
  DBA_WARNING_NO_QUERY,
  DBA_WARNING_UNMEASURED,
  DBA_WARNING_UNSUPPORTED,
} DbaWarningKind;

typedef struct
{
  DbaWarningKind kind;
  char *message; /* whole sentences for the person, in plain text */
} DbaWarning;

struct _DbaReview
{
  GArray *figures;  /* of DbaFigure, in the order of the text */
  GArray *warnings; /* of DbaWarning */
};

/* Blocks; any thread. Checks @answer, which is about to join @history, an array of DbaStep.
 * @guards, which may be NULL, lend the keys of their tables. Never NULL: what cannot be checked,
 * or is cancelled, raises no warning. */
DbaReview *dba_review_new (GPtrArray *history, const char *answer, GPtrArray *guards,
                           GCancellable *cancellable);
DbaReview *dba_review_new_empty (void);
void dba_review_free (DbaReview *self);

/* Takes @message. */
void dba_review_add_warning (DbaReview *self, DbaWarningKind kind, char *message);

/* The warnings' messages. Never NULL, though @self may be. */
GStrv dba_review_dup_messages (const DbaReview *self);

/* A stable word for scripts, such as "multiplied_sum". */
const char *dba_warning_kind_get_name (DbaWarningKind kind);

/* The stored form. A NULL @object gives NULL. */
JsonObject *dba_review_to_json (const DbaReview *self);
DbaReview *dba_review_from_json (JsonObject *object);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaReview, dba_review_free)
