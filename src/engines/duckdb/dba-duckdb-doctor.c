#include "db/dba-doctor.h"

#include <glib/gi18n.h>

static const DbaCheck checks[] = {
  { "server", N_ ("File"),
    N_ ("DuckDB keeps no record of past statements, so it cannot tell which are slow or which "
        "indexes go unused."),
    .is_record = TRUE },
  { "indexes", N_ ("Indexes"), .judge = dba_judge_indexes },
  { "sizes", N_ ("Tables"), N_ ("Deleted rows are counted until DuckDB rewrites their part.") },
  { 0 },
};

static const DbaAilment ailments[] = {
  { "free_blocks", N_ ("{free_percent} of the file is free blocks"),
    N_ ("{free_bytes} of {size_bytes} are left from deleted data."),
    N_ ("DuckDB’s VACUUM does not shrink a file. COPY FROM DATABASE, in DuckDB’s own client, "
        "writes a compact one. New rows reuse the blocks anyway.") },
  { 0 },
};

static const DbaRemedy remedies[] = {
  { "duplicate_index", "DROP INDEX {schema_name}.{index_name};" },
  { "free_blocks" },
  { 0 },
};

const DbaDoctor dba_duckdb_doctor = { checks, remedies, ailments };
