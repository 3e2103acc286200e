-- See faults.postgres.sql for the notation.
PRAGMA foreign_keys = OFF;
CREATE TABLE parent (a int, b int, c int UNIQUE, PRIMARY KEY (a, b)) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5 (body);

CREATE TABLE "Or""der {x} ]]" (id integer PRIMARY KEY, "a,b" int, "Sel ect" REFERENCES PARENT (c));
-- finds unindexed_foreign_key|Or"der {x} ]]|Sel ect
CREATE INDEX "by <b>&" ON "Or""der {x} ]]" ("a,b");
CREATE INDEX "by twice" ON "Or""der {x} ]]" ("a,b" DESC);
-- finds duplicate_index|Or"der {x} ]]|by twice
CREATE INDEX by_id ON "Or""der {x} ]]" (id);
-- finds duplicate_index|Or"der {x} ]]|by_id

CREATE TABLE shapes (a int, b int, c text);
CREATE INDEX a_b ON shapes (a, b);
CREATE INDEX a_b_mixed ON shapes (a, b DESC);
CREATE INDEX b_a ON shapes (b, a);
CREATE INDEX a_partial ON shapes (a) WHERE b > 0;
CREATE INDEX a_other_partial ON shapes (a) WHERE b > 1;
CREATE UNIQUE INDEX a_unique ON shapes (a);
CREATE INDEX c_plain ON shapes (c);
CREATE INDEX c_collated ON shapes (c COLLATE NOCASE);
CREATE INDEX c_lower ON shapes (lower(c));
CREATE INDEX c_upper ON shapes (upper(c));
CREATE INDEX b_alone ON shapes (b);
-- finds redundant_index|shapes|b_alone
CREATE INDEX c_lower_2 ON shapes (lower(c));
-- finds duplicate_index|shapes|c_lower_2

CREATE TABLE child (id integer PRIMARY KEY REFERENCES parent (c), a, b, c REFERENCES parent (c),
  d REFERENCES parent (c), FOREIGN KEY (a, b) REFERENCES parent);
CREATE INDEX child_b_a ON child (b, a, id);
CREATE INDEX child_c ON child (c) WHERE c IS NOT NULL;
CREATE INDEX child_d_idx ON child (d) WHERE d > 5;
-- finds unindexed_foreign_key|child|d
INSERT INTO child (id) VALUES (404);
-- finds orphaned_rows|child|parent

CREATE TABLE grown (id integer PRIMARY KEY, code UNIQUE);
INSERT INTO grown VALUES (0, 0);
ANALYZE;
INSERT INTO grown SELECT n, n FROM {numbers};
-- finds stale_statistics|grown|
CREATE TABLE fresh (code UNIQUE);
INSERT INTO fresh SELECT n FROM {numbers};
-- finds no_statistics|fresh|

CREATE TABLE emptied AS SELECT n, zeroblob(200) FROM {numbers};
DELETE FROM emptied WHERE n > 100;
-- finds free_pages||
