-- A sound database on any engine. {numbers} gives n from 1 to 12,000.
CREATE TABLE customers (id integer PRIMARY KEY, email varchar(80) NOT NULL UNIQUE, city integer);
CREATE TABLE orders (id integer PRIMARY KEY, customer_id integer, placed integer, total integer,
                     FOREIGN KEY (customer_id) REFERENCES customers (id));
CREATE INDEX orders_customer ON orders (customer_id);
CREATE INDEX orders_placed ON orders (placed);
INSERT INTO customers SELECT n, n, n % 50 FROM {numbers} WHERE n <= 2000;
INSERT INTO orders SELECT n, 1 + n % 2000, n, n FROM {numbers};
