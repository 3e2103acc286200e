-- Each "finds" line is a kind, a table and an object. A statement after "fails" must fail, and one
-- after "often" runs twelve times.
CREATE EXTENSION pg_stat_statements;
CREATE SCHEMA "Odd ""Schema";
CREATE EXTENSION pgstattuple SCHEMA "Odd ""Schema";
CREATE TABLE parent (a int, b int, c int UNIQUE, PRIMARY KEY (a, b));

CREATE TABLE "Odd ""Schema"."Or'der {x} ]]" (id int PRIMARY KEY, "Sel ect" int, "a,b" int, ref int
  REFERENCES parent (c)) WITH (autovacuum_enabled = off);
INSERT INTO "Odd ""Schema"."Or'der {x} ]]" SELECT n, n, n % 500 FROM {numbers};
-- finds unindexed_foreign_key|Or'der {x} ]]|ref
CREATE INDEX "by <b>&" ON "Odd ""Schema"."Or'der {x} ]]" ("a,b");
-- finds unused_index|Or'der {x} ]]|by <b>&
CREATE INDEX "by twice" ON "Odd ""Schema"."Or'der {x} ]]" ("a,b" DESC);
-- finds duplicate_index|Or'der {x} ]]|by twice
-- fails
CREATE UNIQUE INDEX CONCURRENTLY "half ""built" ON "Odd ""Schema"."Or'der {x} ]]" ("a,b");
-- finds invalid_index|Or'der {x} ]]|half "built
-- often
SELECT o.id FROM "Odd ""Schema"."Or'der {x} ]]" AS o WHERE o."Sel ect" = 4711;
-- finds missing_index|Or'der {x} ]]|"Sel ect"

-- None of these can stand in for another, but for the four that are found.
CREATE TABLE shapes (a int, b int, c text, d int[], e int);
CREATE INDEX a_b ON shapes (a, b);
CREATE INDEX a_b_mixed ON shapes (a, b DESC);
CREATE INDEX b_a ON shapes (b, a);
CREATE INDEX a_partial ON shapes (a) WHERE b > 0;
CREATE INDEX a_other_partial ON shapes (a) WHERE b > 1;
CREATE INDEX a_hash ON shapes USING hash (a);
CREATE INDEX a_including ON shapes (a) INCLUDE (c);
CREATE UNIQUE INDEX a_unique ON shapes (a);
CREATE INDEX c_plain ON shapes (c);
CREATE INDEX c_pattern ON shapes (c text_pattern_ops);
CREATE INDEX c_collated ON shapes (c COLLATE "POSIX");
CREATE INDEX c_lower ON shapes (lower(c));
CREATE INDEX c_upper ON shapes (upper(c));
CREATE INDEX d_gin ON shapes USING gin (d);
CREATE INDEX e_brin ON shapes USING brin (e);
CREATE INDEX e_a_brin ON shapes USING brin (e, a);
CREATE INDEX b_alone ON shapes (b);
-- finds redundant_index|shapes|b_alone
CREATE INDEX c_lower_2 ON shapes (lower(c));
-- finds duplicate_index|shapes|c_lower_2
CREATE INDEX d_gin_2 ON shapes USING gin (d);
-- finds duplicate_index|shapes|d_gin_2
CREATE UNIQUE INDEX a_copy_of_key ON parent (a, b);
-- finds duplicate_index|parent|a_copy_of_key

-- Unread, but needed: by a constraint, by a key, and for the readers of the one that it replaces.
CREATE TABLE child (id int UNIQUE, a int, b int, c int REFERENCES parent (c),
  d int REFERENCES parent (c), e int, f int, FOREIGN KEY (a, b) REFERENCES parent,
  EXCLUDE USING btree (f WITH =));
CREATE INDEX child_b_a ON child (b, a, id);
CREATE INDEX child_c ON child (c) WHERE c IS NOT NULL;
CREATE INDEX child_d_idx ON child (d) WHERE d > 5;
-- finds unindexed_foreign_key|child|d
CREATE INDEX child_e_f ON child (e, f);
INSERT INTO child (id, e) SELECT n, n FROM {numbers} WHERE n <= 2000;
CREATE INDEX child_e ON child (e);
-- finds redundant_index|child|child_e
SELECT * FROM child WHERE e = 7;
ALTER TABLE child ADD CONSTRAINT "is positive" CHECK (id > 0) NOT VALID;
-- finds invalid_constraint|child|is positive

CREATE TABLE events (day int, kind int, owner int REFERENCES parent (c),
  editor int REFERENCES parent (c)) PARTITION BY RANGE (day);
CREATE TABLE events_1 PARTITION OF events FOR VALUES FROM (0) TO (1000);
CREATE TABLE events_2 PARTITION OF events DEFAULT;
INSERT INTO events SELECT n, n FROM {numbers} WHERE n <= 2000;
-- finds unindexed_foreign_key|events|owner
CREATE INDEX ON events_1 (editor);
CREATE INDEX ON events_2 (editor);
CREATE INDEX events_kind ON events (kind);
-- finds unused_index|events|events_kind
CREATE INDEX events_day ON events (day);
SELECT * FROM events WHERE day = 1500;
CREATE INDEX events_both ON ONLY events (day, kind);
-- finds incomplete_index|events|events_both

CREATE TABLE emptied (id int, filler text PRIMARY KEY) WITH (autovacuum_enabled = off);
INSERT INTO emptied SELECT n, lpad(n::text, 100) FROM {numbers};
DELETE FROM emptied WHERE id % 20 <> 0;
-- finds dead_rows|emptied|
-- finds table_bloat|emptied|
-- finds index_bloat|emptied|emptied_pkey

CREATE TABLE "Full" (id serial, big bigserial, small smallint GENERATED ALWAYS AS IDENTITY);
SELECT setval('"Full_id_seq"', 2100000000), setval('"Full_big_seq"', 2100000000),
       setval('"Full_small_seq"', 30000);
-- finds sequence_limit|Full|Full_id_seq
-- finds sequence_limit|Full|Full_small_seq
CREATE TABLE viewed (id smallserial);
CREATE VIEW viewing AS SELECT id FROM viewed;
SELECT setval('viewed_id_seq', 30000);
-- finds sequence_limit|viewed|viewed_id_seq

CREATE TABLE grown (id int) WITH (autovacuum_enabled = off);
SELECT pg_stat_force_next_flush();
ANALYZE;
INSERT INTO grown SELECT n FROM {numbers};
-- finds stale_statistics|grown|
CREATE TABLE fresh WITH (autovacuum_enabled = off) AS SELECT n FROM {numbers};
-- finds no_statistics|fresh|
SELECT pg_stat_force_next_flush();
