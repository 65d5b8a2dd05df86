-- tables
select table_catalog, table_schema, table_name, iff(table_type = 'VIEW', 1, 0), comment, null,
    row_count, bytes, iff(table_type = 'BASE TABLE', to_varchar(last_altered), null)
from {database}.information_schema.tables
where {schemas}

-- views
select table_schema, table_name, view_definition
from {database}.information_schema.views
where {schemas}

-- columns
-- A cast to a bare NUMBER would round.
select table_schema, table_name, column_name,
    iff(data_type = 'NUMBER' and numeric_scale > 0,
        'NUMBER(' || numeric_precision || ',' || numeric_scale || ')', data_type),
    iff(is_nullable = 'NO', 0, 1), comment
from {database}.information_schema.columns
where {schemas}
order by ordinal_position

-- keys
show primary keys in {container};
select "schema_name", "table_name", "constraint_name", 'PRIMARY KEY', "column_name", null, null, null, 0
from table(result_scan(last_query_id()))
order by "key_sequence"::int

-- keys
show unique keys in {container};
select "schema_name", "table_name", "constraint_name", 'UNIQUE', "column_name", null, null, null, 0
from table(result_scan(last_query_id()))
order by "key_sequence"::int

-- keys
show imported keys in {container};
select "fk_schema_name", "fk_table_name", "fk_name", 'FOREIGN KEY', "fk_column_name",
    "pk_schema_name", "pk_table_name", "pk_column_name", 0
from table(result_scan(last_query_id()))
where "pk_database_name" = "fk_database_name"
order by "key_sequence"::int
