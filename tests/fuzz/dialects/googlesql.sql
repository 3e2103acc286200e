SELECT AS STRUCT ARRAY<INT64>[1][OFFSET(0)], SAFE.UPPER(r'''a''') FROM my-project-1.shop.orders o, o.tags t, UNNEST(tags) WITH OFFSET
