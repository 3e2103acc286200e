#pragma once

#include "engines/flux/dba-flux.h"

/* The rows of an answer in annotated CSV. Their columns may change from one row to the next. */
typedef struct _DbaFluxReader DbaFluxReader;

/* Takes @reply. */
DbaFluxReader *dba_flux_reader_new (DbaWebReply *reply);
void dba_flux_reader_free (DbaFluxReader *self);

/* FALSE is the end, or a failure if @error is set. */
gboolean dba_flux_reader_next (DbaFluxReader *self, GError **error);

/* These lend parts of the row. The first two columns are the result's name and the table's number.
 */
guint dba_flux_reader_get_n_columns (DbaFluxReader *self);
const char *dba_flux_reader_get_name (DbaFluxReader *self, guint index);
const char *dba_flux_reader_get_type (DbaFluxReader *self, guint index);
const DbaCell *dba_flux_reader_get_cell (DbaFluxReader *self, guint index);

/* By name; empty if it has none. */
const char *dba_flux_reader_get (DbaFluxReader *self, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (DbaFluxReader, dba_flux_reader_free)
