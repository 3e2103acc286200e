-- See faults.postgres.sql for the notation.
CREATE TABLE parent (a int, b int, c int UNIQUE, d int, PRIMARY KEY (a, b), KEY parent_d (d));
INSERT INTO parent SELECT n, n, n, n FROM {numbers} WHERE n <= 2000;

CREATE TABLE `Or``der {x} ]]?` (id int PRIMARY KEY, `Sel ect` int, `a,b` int, KEY `by <b>&` (`a,b`),
  KEY `by twice` (`a,b` DESC));
-- finds unused_index|Or`der {x} ]]?|by <b>&
-- finds duplicate_index|Or`der {x} ]]?|by twice
INSERT INTO `Or``der {x} ]]?` SELECT n, n, n % 500 FROM {numbers};

CREATE TABLE `line items` (id int PRIMARY KEY, `Sel ect` int, note text);
INSERT INTO `line items` SELECT n, n, '' FROM {numbers};
-- often
SELECT o.id FROM `line items` AS o WHERE o.`Sel ect` = 4711 AND note = '';
-- finds missing_index|line items|`Sel ect`

CREATE TABLE shapes (a int, b int, c varchar(90), KEY a_b (a, b), KEY a_b_mixed (a, b DESC),
  KEY b_a (b, a), UNIQUE a_unique (a), KEY c_whole (c), KEY c_start_b (c(10), b),
  KEY b_alone (b), UNIQUE a_unique_2 (a), KEY hidden (c(20), a) IGNORED);
-- finds redundant_index|shapes|b_alone
-- finds duplicate_index|shapes|a_unique_2
-- finds ignored_index|shapes|hidden
CREATE TABLE notes (c varchar(90), KEY c_tree (c), FULLTEXT c_words (c)) ENGINE = MyISAM;
INSERT INTO notes SELECT n FROM {numbers} WHERE n <= 2000;
SELECT * FROM notes WHERE c = '7';

-- Unread, but needed: by a key, by the key that leads to parent_d, and by AUTO_INCREMENT.
CREATE TABLE child (id int PRIMARY KEY, serial_no int AUTO_INCREMENT, a int, b int, d int,
  KEY child_serial (serial_no), FOREIGN KEY (a, b) REFERENCES parent (a, b),
  FOREIGN KEY (d) REFERENCES parent (d));
INSERT INTO child (id) SELECT n FROM {numbers} WHERE n <= 2000;

CREATE TABLE loading (a int, b int, KEY loading_a (a), KEY loading_b (b)) ENGINE = MyISAM;
ALTER TABLE loading DISABLE KEYS;
-- finds disabled_index|loading|

CREATE TABLE emptied (id int, filler char(100)) ENGINE = MyISAM;
INSERT INTO emptied SELECT n, '' FROM {numbers};
DELETE FROM emptied WHERE id % 20 <> 0;
-- finds table_bloat|emptied|

CREATE TABLE `Full` (id smallint unsigned AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 65000;
-- finds sequence_limit|Full|
CREATE TABLE referred (id tinyint AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 125;
CREATE TABLE referring (id tinyint PRIMARY KEY, FOREIGN KEY (id) REFERENCES referred (id));
-- finds sequence_limit|referred|
CREATE TABLE roomy (id smallint unsigned AUTO_INCREMENT PRIMARY KEY) AUTO_INCREMENT = 32000;

CREATE TABLE grown (id int PRIMARY KEY) STATS_AUTO_RECALC = 0;
INSERT INTO grown SELECT n FROM {numbers};
-- finds stale_statistics|grown|
