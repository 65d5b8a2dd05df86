-- tables
select t.table_catalog, t.table_schema, t.table_name, case when t.table_type = 'VIEW' then 1 else 0 end,
    t.remarks, null, null, null, null
from svv_tables as t
where t.table_catalog = current_database()
    and t.table_schema !~ '^pg_' and t.table_schema != 'information_schema'

-- views
select schemaname, viewname, definition
from pg_views
where schemaname !~ '^pg_' and schemaname != 'information_schema'

-- sizes
select "schema", "table", tbl_rows::bigint, size::bigint * 1048576
from svv_table_info

-- columns
-- A cast to the bare type would round a number and cut a text.
select table_schema, table_name, column_name,
    case
        when data_type = 'numeric' and numeric_precision is not null
            then 'numeric(' || numeric_precision::varchar || ',' || coalesce(numeric_scale, 0)::varchar || ')'
        when data_type in ('character', 'character varying') and character_maximum_length > 0
            then data_type::varchar || '(' || character_maximum_length::varchar || ')'
        else data_type::varchar
    end,
    case when is_nullable = 'NO' then 0 else 1 end, remarks
from svv_columns
where table_catalog = current_database()
order by ordinal_position

-- keys
select k.table_schema, k.table_name, k.constraint_name, c.constraint_type, k.column_name,
    r.table_schema, r.table_name, r.column_name, 0
from information_schema.table_constraints as c
join information_schema.key_column_usage as k
    on k.constraint_schema = c.constraint_schema and k.constraint_name = c.constraint_name
    and k.table_name = c.table_name
left join information_schema.referential_constraints as f
    on f.constraint_schema = c.constraint_schema and f.constraint_name = c.constraint_name
left join information_schema.key_column_usage as r
    on r.constraint_schema = f.unique_constraint_schema and r.constraint_name = f.unique_constraint_name
    and r.ordinal_position = k.ordinal_position
order by k.ordinal_position
