-- Format 2 adds what people teach the agent. "database" is as in the table "policies".

CREATE TABLE lessons (
  database    TEXT NOT NULL,
  kind        TEXT NOT NULL CHECK (kind IN ('term', 'note', 'example')),
  schema_name TEXT NOT NULL, -- a note's, unless that is the default schema; otherwise ''
  key         TEXT NOT NULL, -- a note's table; other subjects without their case and spacing
  column_name TEXT NOT NULL, -- a note's, unless it is on the table itself; otherwise ''
  subject     TEXT NOT NULL, -- the term, the table or the question
  text        TEXT NOT NULL, -- the meaning, the note or the SQL
  PRIMARY KEY (database, kind, schema_name, key, column_name)
);

CREATE TABLE notebooks (
  database  TEXT PRIMARY KEY,
  revision  TEXT NOT NULL, -- new at every change of its lessons or its folder
  documents TEXT           -- the folder's URI
);

-- Files as they were when last exported or imported, which an export may therefore replace.
CREATE TABLE lesson_files (
  database TEXT NOT NULL,
  uri      TEXT NOT NULL,
  sha256   TEXT NOT NULL,
  PRIMARY KEY (database, uri)
);
