 with recent (a) as (select o.* from orders o where placed > :day) -- why
select c.name a, sum(r.total) b, case when x then 1 else 2 end from customers c
left join recent r using (id) join (select 1 n) s on s.n = c.id and c.x between ? and $2
group by 1 having count(*) > 1 order by b desc nulls last, 1 limit 5 offset 2;
update t set a = 'it''s' /* all */; insert into t (a) values (1), (2); delete from `t` where a in (...)
