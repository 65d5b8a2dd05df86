{#
  Grainline's models of dbt_utils, for a checkout where it is not installed. Each writes the SQL
  that version 1.3 writes, white space and comments aside. A name that is not here is looked up
  among dbt's own macros.
#}

{% macro _is_relation(obj, macro) %}{% endmacro %}
{% macro _is_ephemeral(obj, macro) %}
  {%- if adapter.is_ephemeral(obj) %}{{ exceptions.raise_compiler_error(macro ~ ' cannot be used with the ephemeral model ' ~ obj.name | replace('__dbt__cte__', '')) }}{% endif -%}
{% endmacro %}

{# Expressions #}

{% macro default__generate_surrogate_key(field_list) -%}
  {{ dbt_utils._hash_fields(field_list, '' if var('surrogate_key_treat_nulls_as_empty_strings', false) else '_dbt_utils_surrogate_key_null_') }}
{%- endmacro %}

{# The form before 1.0, which also took each field as an argument. #}
{% macro default__surrogate_key(field_list) -%}
  {{ dbt_utils._hash_fields([field_list] + varargs | list if field_list is string else field_list, '') }}
{%- endmacro %}

{% macro _hash_fields(fields, for_null) -%}
  {%- set type, parts = dbt.type_string(), [] -%}
  {%- for field in fields -%}
    {%- do parts.extend(["'-'", 'coalesce(cast(' ~ field ~ ' as ' ~ type ~ "), '" ~ for_null ~ "')"]) -%}
  {%- endfor -%}
  {{ dbt.hash(dbt.concat(parts[1:])) }}
{%- endmacro %}

{% macro default__group_by(n) %}group by {{ range(1, n + 1) | join(',') }}{% endmacro %}

{% macro default__safe_add(field_list) -%}
  {%- for field in ([field_list] + varargs | list if field_list is string else field_list) -%}
    {{ ' + ' if not loop.first }}coalesce({{ field }}, 0)
  {%- endfor -%}
{%- endmacro %}

{% macro default__safe_subtract(field_list) -%}
  {%- for field in field_list %}{{ ' - ' if not loop.first }}coalesce({{ field }}, 0){% endfor -%}
{%- endmacro %}

{% macro default__safe_divide(numerator, denominator) %}({{ numerator }}) / nullif(({{ denominator }}), 0){% endmacro %}

{% macro slugify(string) %}
  {% if not string %}{{ return('') }}{% endif %}
  {% set slug = modules.re.sub('[^a-z0-9_]', '', modules.re.sub('[ -]+', '_', string | lower)) %}
  {{ return(('_' if slug[:1].isdigit() else '') ~ slug) }}
{% endmacro %}

{% macro default__pivot(column, values, alias=true, agg='sum', cmp='=', prefix='', suffix='', then_value=1, else_value=0, quote_identifiers=true, distinct=false) -%}
  {%- for value in values -%}
    {%- set name = prefix ~ value ~ suffix -%}
    {{ ',' if not loop.first }}
    {{ agg }}({{ 'distinct ' if distinct -}}
    case when {{ column }} {{ cmp }} '{{ dbt.escape_single_quotes(value) }}' then {{ then_value }} else {{ else_value }} end)
    {%- if alias %} as {{ adapter.quote(name) if quote_identifiers else dbt_utils.slugify(name) }}{% endif -%}
  {%- endfor %}
{% endmacro %}

{% macro default__width_bucket(expr, min_value, max_value, num_buckets) -%}
  {%- set size = '((%s - %s) / %s)' % (max_value, min_value, num_buckets) -%}
  (case when mod({{ dbt.safe_cast(expr, dbt.type_numeric()) }}, {{ dbt.safe_cast(size, dbt.type_numeric()) }}) = 0 then 1 else 0 end
  ) + least(ceil(({{ expr }} - {{ min_value }})/{{ size }}), {{ num_buckets }} + 1)
{%- endmacro %}
{% macro snowflake__width_bucket(expr, min_value, max_value, num_buckets) -%}
  width_bucket({{ expr }}, {{ min_value }}, {{ max_value }}, {{ num_buckets }})
{%- endmacro %}

{% macro degrees_to_radians(degrees) %}acos(-1) * {{ degrees }} / 180{% endmacro %}

{% macro default__haversine_distance(lat1, lon1, lat2, lon2, unit='mi') -%}
  {%- set no_radians = target.type == 'bigquery' -%}
  {%- set radians = 'acos(-1) * %s / 180' if no_radians else 'radians(%s)' -%}
  {%- set half = 'power(sin((%s - %s) / 2), 2)' % (radians, radians) if no_radians else 'power((sin(radians((%s - %s) / 2))), 2)' -%}
  2 * 3961 * asin(sqrt({{ half % (lat2, lat1) }} + cos({{ radians % lat1 }}) * cos({{ radians % lat2 }}) * {{ half % (lon2, lon1) }}))
  * {{ {'mi': 1, 'km': 1.60934}[unit] }}
{%- endmacro %}

{% macro default__get_url_host(field) -%}
  {%- set bare = dbt.replace(dbt.replace(dbt.replace(field, "'android-app://'", "''"), "'http://'", "''"), "'https://'", "''") -%}
  {{ dbt.safe_cast(dbt.split_part(dbt.split_part(bare, "'/'", 1), "'?'", 1), dbt.type_string()) }}
{%- endmacro %}

{% macro default__get_url_parameter(field, url_parameter) -%}
  nullif({{ dbt.split_part(dbt.split_part(field, "'%s='" % url_parameter, 2), "'&'", 1) }},'')
{%- endmacro %}

{% macro default__get_url_path(field) -%}
  {%- set bare = dbt.replace(dbt.replace(field, "'http://'", "''"), "'https://'", "''") -%}
  {%- set host_end = 'coalesce(nullif(%s, 0), %s - 1)' % (dbt.position("'/'", bare), dbt.position("'?'", bare)) -%}
  {{ dbt.safe_cast(dbt.split_part(dbt.right(bare, dbt.length(bare) ~ '-' ~ host_end), "'?'", 1), dbt.type_string()) }}
{%- endmacro %}

{% macro default__current_timestamp() %}{{ dbt.current_timestamp_backcompat() }}{% endmacro %}
{% macro default__current_timestamp_in_utc() %}{{ dbt.current_timestamp_in_utc_backcompat() }}{% endmacro %}
{% macro default__identifier(value) %}{{ adapter.quote(value) }}{% endmacro %}
{% macro default__pretty_time(format='%H:%M:%S') %}{{ run_started_at.strftime(format) }}{% endmacro %}
{% macro default__pretty_log_format(message) %}{{ message }}{% endmacro %}
{% macro default__log_info(message) %}{% endmacro %}

{% macro default__generate_series(upper_bound) %}{{ dbt.default__generate_series(upper_bound) }}{% endmacro %}

{# Macros that read a relation's columns #}

{% macro default__get_filtered_columns_in_relation(from, except=[]) %}
  {%- do dbt_utils._is_ephemeral(from, 'get_filtered_columns_in_relation') %}
  {{ return(dbt_utils._columns(from, [], except) | map(attribute='name') | list) }}
{% endmacro %}

{% macro _columns(relation, include, exclude) %}
  {% set wanted, unwanted, kept = include | map('lower') | list, exclude | map('lower') | list, [] %}
  {% for column in adapter.get_columns_in_relation(relation) %}
    {% if column.name | lower not in unwanted and (not wanted or column.name | lower in wanted) %}{% do kept.append(column) %}{% endif %}
  {% endfor %}
  {{ return(kept) }}
{% endmacro %}

{% macro _star_except(names) %}*{{ ' except (' ~ names | join(', ') ~ ')' if names }}{% endmacro %}

{% macro default__star(from, relation_alias=false, except=[], prefix='', suffix='', quote_identifiers=true, unquote_aliases=false) -%}
  {%- do dbt_utils._is_ephemeral(from, 'star') %}
  {%- set qualifier = relation_alias ~ '.' if relation_alias else '' -%}
  {%- if not execute -%}
    *
  {%- elif adapter.has_unlisted_columns(from) and not prefix and not suffix -%}
    {{ qualifier }}{{ dbt_utils._star_except(except) }}
  {%- else -%}
    {%- for name in dbt_utils._columns(from, [], except) | map(attribute='name') -%}
      {%- set alias = prefix ~ name ~ suffix -%}
      {{ ',\n  ' if not loop.first }}{{ qualifier }}{{ adapter.quote(name) if quote_identifiers else name }}
      {%- if prefix or suffix or (unquote_aliases and quote_identifiers) %} as {{ adapter.quote(alias) if quote_identifiers and not unquote_aliases else alias }}{% endif -%}
    {%- endfor -%}
  {%- endif -%}
{%- endmacro %}

{% macro default__union_relations(relations, column_override=none, include=[], exclude=[], source_column_name='_dbt_source_relation', where=none) -%}
  {%- if include and exclude %}{{ exceptions.raise_compiler_error('union_relations takes include or exclude, not both') }}{% endif -%}
  {%- if not execute %}{{ return('') }}{% endif -%}
  {%- for relation in relations %}{% do dbt_utils._is_ephemeral(relation, 'union_relations') %}{% endfor -%}
  {%- set by_name, all, present = adapter.has_unlisted_columns(relations | list), {}, [] -%}
  {%- for relation in relations if not by_name -%}
    {%- set columns = dbt_utils._columns(relation, include, exclude) -%}
    {%- do present.append(columns | map(attribute='name') | list) -%}
    {%- for column in columns if column.name not in all or all[column.name].dtype == 'unknown_type' -%}
      {%- do all.update({column.name: column}) -%}
    {%- endfor -%}
  {%- endfor -%}
  {%- for relation in relations -%}
    {%- if not loop.first %} union all {{ 'by name ' if by_name }}{% endif %}
    (select
    {% if source_column_name is not none -%}
      cast({{ dbt.string_literal(relation) }} as {{ dbt.type_string() }}) as {{ source_column_name }},
    {% endif -%}
    {%- if not by_name -%}
      {%- set own = present[loop.index0] -%}
      {%- for name, column in all.items() -%}
        {#- The real macro casts to the column's own type, which changes nothing if that is not known. -#}
        {%- set value, type = column.quoted if name in own else 'null', (column_override or {}).get(name, column.data_type) -%}
        {{ value if type == 'unknown_type' else 'cast(' ~ value ~ ' as ' ~ type ~ ')' }} as {{ column.quoted }}
        {{- ',\n' if not loop.last -}}
      {%- endfor -%}
    {%- elif adapter.has_unlisted_columns(relation) -%}
      {{ include | join(', ') or dbt_utils._star_except(exclude) }}
    {%- else -%}
      {{ dbt_utils._columns(relation, include, exclude) | map(attribute='quoted') | join(', ') }}
    {%- endif %}
    from {{ relation }}{{ ' where ' ~ where if where }}
    )
  {%- endfor -%}
{%- endmacro %}

{% macro default__unpivot(relation=none, cast_to='varchar', exclude=none, remove=none, field_name='field_name', value_name='value', quote_identifiers=false) -%}
  {%- do dbt_utils._is_ephemeral(relation, 'unpivot') %}
  {%- set mark = adapter.quote('%s') if quote_identifiers else '%s' -%}
  {%- for column in dbt_utils._columns(relation, [], (exclude or []) | list + (remove or []) | list) -%}
    {%- set value = mark % (column.name ~ '') -%}
    {{ '\nunion all\n' if not loop.first }}select {% for kept in exclude or [] %}{{ mark % kept }}, {% endfor %}
      cast('{{ column.name }}' as {{ dbt.type_string() }}) as {{ mark % field_name }},
      cast({{ dbt.cast_bool_to_text(value) if column.data_type == 'boolean' else value }} as {{ cast_to }}) as {{ mark % value_name }}
    from {{ relation }}
  {%- endfor %}
{% endmacro %}

{% macro default__nullcheck(cols) -%}
  {%- for column in cols -%}
    {{ ', ' if not loop.first }}{{ "nullif(%s,'') as " % column.name if column.is_string() }}{{ column.name }}
  {%- endfor -%}
{%- endmacro %}

{% macro default__nullcheck_table(relation) -%}
  select {{ dbt_utils.nullcheck(adapter.get_columns_in_relation(relation)) }} from {{ relation }}
{%- endmacro %}

{% macro default__deduplicate(relation, partition_by, order_by) -%}
  {%- set rank = 'row_number() over (partition by %s order by %s)' % (partition_by, order_by) -%}
  {%- if target.type == 'postgres' -%}
    select distinct on ({{ partition_by }}) * from {{ relation }} order by {{ partition_by }},{{ order_by }}
  {%- elif target.type in ('snowflake', 'databricks', 'redshift') -%}
    select * from {{ relation }} {{ 'as tt ' if target.type == 'redshift' }}qualify {{ rank }} = 1
  {%- elif target.type == 'bigquery' -%}
    select unique.* from (
      select array_agg(original order by {{ order_by }} limit 1)[offset(0)] unique
      from {{ relation }} original group by {{ partition_by }}
    )
  {%- else -%}
    with row_numbered as (select _inner.*, {{ rank }} as rn from {{ relation }} as _inner)
    select distinct data.* from {{ relation }} as data natural join row_numbered where row_numbered.rn = 1
  {%- endif -%}
{%- endmacro %}

{# Macros that run a query. Only one over a seed has a known result. #}

{% macro default__get_column_values(table, column, order_by='count(*) desc', max_records=none, default=none, where=none) %}
  {%- do dbt_utils._is_ephemeral(table, 'get_column_values') %}
  {% if not execute %}{{ return(default or []) }}{% endif %}
  {% set query -%}
    select {{ column }} as value from {{ table }} {{ 'where ' ~ where if where }}
    group by {{ column }} order by {{ order_by }} {{ 'limit ' ~ max_records if max_records is not none }}
  {%- endset %}
  {{ return(run_query(query).columns[0].values() | list) }}
{% endmacro %}

{% macro default__get_single_value(query, default=none) %}
  {{ return(run_query(query).columns[0][0] if execute else default) }}
{% endmacro %}

{% macro default__get_query_results_as_dict(query) %}
  {% set result = run_query(query) %}
  {{ return(result.columns.dict()) }}
{% endmacro %}

{% macro default__get_relations_by_pattern(schema_pattern, table_pattern, exclude='', database=none) %}
  {{ return(run_query('') if execute else []) }}
{% endmacro %}

{% macro default__get_relations_by_prefix(schema, prefix, exclude='', database=none) %}
  {{ return(run_query('') if execute else []) }}
{% endmacro %}

{% macro default__get_table_types_sql() -%}
  case table_type when 'BASE TABLE' then 'table' when 'EXTERNAL TABLE' then 'external'
    when 'MATERIALIZED VIEW' then 'materializedview' else lower(table_type) end as {{ adapter.quote('table_type') }}
{%- endmacro %}
