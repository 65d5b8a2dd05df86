-- Statements for the training run, in the forms that large projects use and the example lacks.
-- The first part declares the tables. Each other part is one query, in BigQuery's SQL.
create table shops (shop_id int primary key, town string not null, opened_on date, is_active bool);
create table rents (shop_id int not null, valid_from date not null, valid_to date, is_current bool, rent numeric, primary key (shop_id, valid_from));
create table stock (shop_id int not null, day date not null, balance numeric, primary key (shop_id, day));
create table sales (sale_id int primary key, shop_id int references shops (shop_id), sold_at timestamp, day date, kind string, total numeric, tags array<string>, buyer struct<id int, town string>, notes json);
--
with both_kinds as (
  select sale_id, shop_id, 'new' as origin, total from sales where kind in ('a', 'b') and total between 1 and 9
  union all
  select sale_id, shop_id, 'old', null from sales where not (kind like 'a%' or total > 2.5)
  union all
  select * from unknown_sales
)
select b.* except (total), sum(r.rent) as rent, avg(r.rent) as mean, count(*) as n, count(distinct b.sale_id) as sales
from both_kinds b
join rents r using (shop_id)
left join stock s on s.shop_id = b.shop_id or s.day = r.valid_from
where s.balance <> 0
group by all
--
with latest as (
  select * from rents qualify row_number() over (partition by shop_id order by valid_from desc) = 1
),
daily as (
  select shop_id, day, sum(total) as total, array_agg(struct(kind, total) order by sold_at limit 3) as firsts
  from sales group by 1, 2 having count(*) > 1
)
select
  to_hex(md5(concat(coalesce(cast(d.shop_id as string), ''), '-', coalesce(cast(d.day as string), '')))) as key,
  case when d.total > 100 then 'large' when d.total > 10 and l.rent is not null then 'middle' else null end as size,
  if(l.is_current, l.rent, 0) / nullif(d.total, 0) as share,
  sum(d.total) over (partition by d.shop_id order by d.day rows between 6 preceding and current row) as week,
  first_one.kind, date_trunc(d.day, month) as month, extract(year from d.day) as year
from daily d
cross join unnest(d.firsts) as first_one with offset as place
full join latest l on l.shop_id = d.shop_id
left join rents r on r.shop_id = d.shop_id and d.day >= r.valid_from and d.day < coalesce(r.valid_to, date '2999-01-01')
--
select distinct s.town, sum(k.balance) as balance, max(json_value(t.notes, '$.coupon')) as coupon, t.buyer.town as home
from shops s, stock k, sales t
where s.shop_id = k.shop_id and k.shop_id = t.shop_id
  and s.shop_id not in (select shop_id from sales where day < date_sub(current_date(), interval 7 day))
  and exists (select 1 from rents r where r.shop_id = s.shop_id and r.is_current = true)
group by rollup (s.town, home)
order by 2 desc limit 10
--
select * from (select shop_id, kind, total from sales) pivot (sum(total) for kind in ('a', 'b'))
union distinct
select shop_id, (select min(rent) from rents where rents.shop_id = shops.shop_id), safe_cast(town as numeric) from shops
--
select shop_id, valid_from, lead(valid_from) over (partition by shop_id order by valid_from) as valid_to, name, amount
from (select * from rents left join others using (shop_id)) unpivot (amount for name in (rent))
