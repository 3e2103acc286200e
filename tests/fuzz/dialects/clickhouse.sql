WITH 1 AS n SELECT quantileIf(0.5)(total, (id AS i) IN orders), dictGet('shop.customers', 'email', i), * APPLY (x -> x.1) FROM orders FINAL ARRAY JOIN tags AS t ORDER BY n WITH FILL LIMIT 1 BY id
