{#
  Grainline's models of the macros that dbt and its adapters define. Each writes the SQL that the
  real one writes, white space aside. Calling `x` dispatches to `ADAPTER__x` or `default__x`.
#}

{# Names #}

{% macro default__generate_schema_name(custom_schema_name=none, node=none) %}
  {{ target.schema }}{{ '' if custom_schema_name is none else '_' ~ custom_schema_name | trim }}
{% endmacro %}

{% macro generate_schema_name_for_env(custom_schema_name, node) -%}
  {{ custom_schema_name | trim if custom_schema_name is not none and target.name == 'prod' else target.schema }}
{%- endmacro %}

{% macro default__generate_database_name(custom_database_name=none, node=none) %}
  {{ return(target.database if custom_database_name is none else custom_database_name) }}
{% endmacro %}

{% macro default__generate_alias_name(custom_alias_name=none, node=none) %}
  {% set suffix = '_v' ~ node.version | replace('.', '_') if node.version else '' %}
  {{ return(custom_alias_name | trim if custom_alias_name else node.name ~ suffix) }}
{% endmacro %}

{# Relations and runs #}

{% macro should_full_refresh() %}{{ return(config.get('full_refresh') is true) }}{% endmacro %}

{% macro should_store_failures() %}{{ return(config.get('store_failures') is true) }}{% endmacro %}

{% macro load_relation(relation) %}
  {{ return(adapter.get_relation(relation.database, relation.schema, relation.identifier)) }}
{% endmacro %}

{% macro load_cached_relation(relation) %}{{ return(dbt.load_relation(relation)) }}{% endmacro %}

{% macro default__get_columns_in_relation(relation) %}
  {{ return(adapter.get_columns_in_relation(relation)) }}
{% endmacro %}

{% macro default__get_columns_in_query(select_sql) %}{{ return(run_query(select_sql).column_names) }}{% endmacro %}

{% macro default__make_temp_relation(base_relation, suffix='__dbt_tmp') %}
  {{ return(base_relation.replace_path(identifier=base_relation.identifier ~ suffix)) }}
{% endmacro %}

{% macro set_sql_header(config) %}{% do config.set('sql_header', caller()) %}{% endmacro %}

{% macro before_begin(sql) %}{{ tojson({'sql': sql, 'transaction': false}) }}{% endmacro %}
{% macro after_commit(sql) %}{{ tojson({'sql': sql, 'transaction': false}) }}{% endmacro %}
{% macro in_transaction(sql) %}{{ tojson({'sql': sql, 'transaction': true}) }}{% endmacro %}

{% macro get_quoted_csv(column_names) %}
  {%- for name in column_names %}{{ ', ' if not loop.first }}{{ adapter.quote(name) }}{% endfor -%}
{% endmacro %}

{% macro py_current_timestring() %}{{ return(run_started_at.strftime('%Y%m%d%H%M%S%f')) }}{% endmacro %}

{# Types #}

{% macro default__type_string() %}{{ return(api.Column.translate_type('string')) }}{% endmacro %}
{% macro default__type_timestamp() %}{{ return('timestamp') }}{% endmacro %}
{% macro default__type_float() %}{{ return(api.Column.translate_type('float')) }}{% endmacro %}
{% macro default__type_numeric() %}{{ return(api.Column.numeric_type('numeric', 28, 6)) }}{% endmacro %}
{% macro default__type_bigint() %}{{ return('bigint') }}{% endmacro %}
{% macro default__type_int() %}{{ return(api.Column.translate_type('integer')) }}{% endmacro %}
{% macro default__type_boolean() %}{{ return('boolean') }}{% endmacro %}
{% macro trino__type_string() %}{{ return('varchar') }}{% endmacro %}
{% macro trino__type_float() %}{{ return('double') }}{% endmacro %}
{% macro trino__type_numeric() %}{{ return('decimal(28,6)') }}{% endmacro %}

{% macro default__cast(field, type) %}cast({{ field }} as {{ type }}){% endmacro %}

{% macro default__safe_cast(field, type) -%}
  {%- set by_adapter = {'bigquery': 'safe_cast', 'snowflake': 'try_cast', 'duckdb': 'try_cast', 'trino': 'try_cast', 'athena': 'try_cast'} -%}
  {{ by_adapter.get(target.type, 'cast') }}({{ field }} as {{ type }})
{%- endmacro %}

{% macro default__cast_bool_to_text(field) %}cast({{ field }} as {{ api.Column.translate_type('string') }}){% endmacro %}
{% macro redshift__cast_bool_to_text(field) -%}
  case when {{ field }} is true then 'true' when {{ field }} is false then 'false' end::text
{%- endmacro %}

{# Text #}

{% macro default__string_literal(value) %}'{{ value }}'{% endmacro %}
{% macro bigquery__string_literal(value) %}'''{{ value }}'''{% endmacro %}

{% macro default__escape_single_quotes(expression) -%}
  {{ expression | replace("'", "\\'" if target.type in ('snowflake', 'bigquery', 'spark', 'databricks') else "''") }}
{%- endmacro %}

{% macro default__concat(fields) %}{{ fields | join(' || ') }}{% endmacro %}
{% macro spark__concat(fields) %}concat({{ fields | join(', ') }}){% endmacro %}

{% macro default__hash(field) %}md5(cast({{ field }} as {{ api.Column.translate_type('string') }})){% endmacro %}
{% macro bigquery__hash(field) %}to_hex({{ dbt.default__hash(field) }}){% endmacro %}
{% macro trino__hash(field) %}lower(to_hex(md5(to_utf8(cast({{ field }} as varchar))))){% endmacro %}
{% macro athena__hash(field) %}{{ dbt.trino__hash(field) }}{% endmacro %}

{% macro default__length(expression) %}length({{ expression }}){% endmacro %}
{% macro redshift__length(expression) %}len({{ expression }}){% endmacro %}

{% macro default__position(substring_text, string_text) %}position({{ substring_text }} in {{ string_text }}){% endmacro %}
{% macro bigquery__position(substring_text, string_text) %}strpos({{ string_text }}, {{ substring_text }}){% endmacro %}

{% macro default__replace(field, old_chars, new_chars) %}replace({{ field }}, {{ old_chars }}, {{ new_chars }}){% endmacro %}

{% macro default__right(string_text, length_expression) -%}
  {%- if target.type in ('postgres', 'redshift', 'duckdb', 'spark', 'databricks', 'default') -%}
    right({{ string_text }}, {{ length_expression }})
  {%- else -%}
    case when {{ length_expression }} = 0 then '' else
    {% if target.type == 'snowflake' %}right({{ string_text }}, {{ length_expression }})
    {% else %}substr({{ string_text }}, -1 * ({{ length_expression }})){% endif %} end
  {%- endif -%}
{%- endmacro %}

{% macro default__split_part(string_text, delimiter_text, part_number) -%}
  split_part({{ string_text }}, {{ delimiter_text }}, {{ part_number }})
{%- endmacro %}
{% macro postgres__split_part(string_text, delimiter_text, part_number) -%}
  {%- set from_end -%}
    length({{ string_text }}) - length(replace({{ string_text }}, {{ delimiter_text }}, '')) + 2 + {{ part_number }}
  {%- endset -%}
  {{ dbt.default__split_part(string_text, delimiter_text, from_end if part_number | int < 0 else part_number) }}
{%- endmacro %}
{% macro trino__split_part(string_text, delimiter_text, part_number) -%}
  {{ dbt.postgres__split_part(string_text, delimiter_text, part_number) }}
{%- endmacro %}
{% macro duckdb__split_part(string_text, delimiter_text, part_number) -%}
  string_split({{ string_text }}, {{ delimiter_text }})[{{ part_number }}]
{%- endmacro %}
{% macro bigquery__split_part(string_text, delimiter_text, part_number) -%}
  split({{ string_text }}, {{ delimiter_text }})[safe_offset(
  {%- if part_number >= 0 %}{{ part_number - 1 }}
  {%- else %}length({{ string_text }}) - length(replace({{ string_text }}, {{ delimiter_text }}, '')) + 1 + {{ part_number }}
  {%- endif %})]
{%- endmacro %}

{# Dates #}

{% macro default__current_timestamp() -%}
  {{ {
    'snowflake': "convert_timezone('UTC', current_timestamp())",
    'postgres': 'now()', 'duckdb': 'now()', 'redshift': 'getdate()',
    'bigquery': 'current_timestamp()', 'spark': 'current_timestamp()', 'databricks': 'current_timestamp()'
  }.get(target.type, 'current_timestamp') }}
{%- endmacro %}

{% macro default__current_timestamp_backcompat() -%}
  {{ {'redshift': 'getdate()', 'bigquery': 'current_timestamp'}.get(target.type, 'current_timestamp::timestamp') }}
{%- endmacro %}

{% macro default__current_timestamp_in_utc_backcompat() %}{{ dbt.current_timestamp_backcompat() }}{% endmacro %}
{% macro postgres__current_timestamp_in_utc_backcompat() %}(current_timestamp at time zone 'utc')::timestamp{% endmacro %}
{% macro duckdb__current_timestamp_in_utc_backcompat() %}(now() at time zone 'utc')::timestamp{% endmacro %}
{% macro redshift__current_timestamp_in_utc_backcompat() %}getdate(){% endmacro %}
{% macro snowflake__current_timestamp_in_utc_backcompat() -%}
  convert_timezone('UTC', {{ dbt.current_timestamp_backcompat() }})::timestamp
{%- endmacro %}

{% macro default__date(year, month, day) -%}
  {%- if target.type in ('bigquery', 'duckdb') %}{{ 'make_' if target.type == 'duckdb' }}date({{ year }}, {{ month }}, {{ day }})
  {%- else %}to_date('{{ modules.datetime.date(year, month, day) }}', '{{ 'yyyy-MM-dd' if target.type in ('spark', 'databricks') else 'YYYY-MM-DD' }}'){% endif -%}
{%- endmacro %}

{% macro default__date_trunc(datepart, date) %}date_trunc('{{ datepart }}', {{ date }}){% endmacro %}
{% macro bigquery__date_trunc(datepart, date) %}timestamp_trunc(cast({{ date }} as timestamp), {{ datepart }}){% endmacro %}

{% macro default__dateadd(datepart, interval, from_date_or_timestamp) -%}
  {%- set start = from_date_or_timestamp -%}
  {%- if target.type == 'postgres' -%}
    {{ start }} + ((interval '1 {{ datepart }}') * ({{ interval }}))
  {%- elif target.type == 'duckdb' -%}
    {%- set factor, unit = {'quarter': (3, 'month'), 'week': (7, 'day')}.get(datepart | lower, (1, datepart | lower)) -%}
    {%- set count = 'cast(' ~ interval ~ ' as bigint)' -%}
    ({{ start }} + {{ count if factor == 1 else '(%s * %s)' % (count, factor) }} * interval 1 {{ unit }})
  {%- elif target.type == 'bigquery' -%}
    datetime_add(cast({{ start }} as datetime), interval {{ interval }} {{ datepart }})
  {%- elif target.type in ('trino', 'athena') -%}
    date_add('{{ datepart }}', {{ interval }}, {{ start }})
  {%- else -%}
    {{ 'timestampadd' if target.type in ('databricks', 'spark') else 'dateadd' }}({{ datepart }}, {{ interval }}, {{ start }})
  {%- endif -%}
{%- endmacro %}

{% macro default__datediff(first_date, second_date, datepart) -%}
  {%- if target.type == 'postgres' -%}
    {{ dbt._postgres_difference(first_date, second_date, datepart) }}
  {%- elif target.type == 'duckdb' and datepart == 'week' -%}
    {{ dbt._weeks_from_days(dbt.datediff(first_date, second_date, 'day') ~ ' // 7', first_date, second_date) }}
  {%- elif target.type == 'duckdb' -%}
    (date_diff('{{ datepart }}', {{ first_date }}::timestamp, {{ second_date }}::timestamp))
  {%- elif target.type == 'bigquery' -%}
    datetime_diff(cast({{ second_date }} as datetime), cast({{ first_date }} as datetime), {{ datepart }})
  {%- elif target.type == 'trino' -%}
    {{ dbt._trino_difference(first_date, second_date, datepart) }}
  {%- elif target.type == 'athena' -%}
    date_diff('{{ datepart }}', {{ first_date }}, {{ second_date }})
  {%- else -%}
    {{ 'timestampdiff' if target.type in ('databricks', 'spark') else 'datediff' }}({{ datepart }}, {{ first_date }}, {{ second_date }})
  {%- endif -%}
{%- endmacro %}

{# Each unit is so many of a larger one, plus the difference of its own field. #}
{% macro _postgres_difference(start, end, unit) -%}
  {%- set larger = {
    'quarter': ('year', 4), 'month': ('year', 12), 'hour': ('day', 24), 'minute': ('hour', 60),
    'second': ('minute', 60), 'millisecond': ('minute', 60000), 'microsecond': ('minute', 60000000)} -%}
  {%- set field = "date_part('" ~ unit ~ "', (%s)::" ~ ('date' if unit in ('year', 'quarter', 'month') else 'timestamp') ~ ')' -%}
  {%- set field = 'floor(' ~ field ~ ')' if unit.endswith('second') else field -%}
  {%- if unit == 'day' -%}
    (({{ end }})::date - ({{ start }})::date)
  {%- elif unit == 'week' -%}
    {{ dbt._weeks_from_days(dbt._postgres_difference(start, end, 'day') ~ ' / 7', start, end) }}
  {%- elif unit == 'year' -%}
    ({{ field % end }} - {{ field % start }})
  {%- elif unit in larger -%}
    ({{ dbt._postgres_difference(start, end, larger[unit][0]) }} * {{ larger[unit][1] }} + {{ field % end }} - {{ field % start }})
  {%- else -%}
    {{ exceptions.raise_compiler_error('datediff has no unit ' ~ unit ~ ' on Postgres') }}
  {%- endif -%}
{%- endmacro %}

{% macro _trino_difference(start, end, unit) -%}
  {%- set a, b = 'CAST(%s AS TIMESTAMP)' % start, 'CAST(%s AS TIMESTAMP)' % end -%}
  {%- set own = '%s(%s) - %s(%s)' % (unit, b, unit, a) -%}
  {%- set larger = {'quarter': ('year', 4), 'month': ('year', 12), 'hour': ('day', 24), 'minute': ('hour', 60), 'second': ('minute', 60)} -%}
  {%- if unit in larger -%}
    {%- set carried = dbt._trino_difference(start, end, larger[unit][0]) ~ ' * ' ~ larger[unit][1] -%}
    {{ ('(%s) + %s' if larger[unit][0] == 'year' else '(%s + %s)') % (carried, own) }}
  {%- elif unit == 'week' -%}
    {{ dbt._weeks_from_days(dbt._trino_difference(start, end, 'day') ~ ' / 7', start, end, 'dow(CAST(%s AS TIMESTAMP))') }}
  {%- elif unit == 'day' -%}
    ((to_milliseconds((CAST({{ b }} AS DATE) - CAST({{ a }} AS DATE)))) / 86400000)
  {%- else -%}
    ({{ own if unit == 'year' else 'to_milliseconds((%s - %s))' % (b, a) }})
  {%- endif -%}
{%- endmacro %}

{% macro _weeks_from_days(whole_weeks, start, end, weekday="date_part('dow', (%s)::timestamp)") -%}
  {%- set forward = 'case when %s <= %s then' % (start, end) -%}
  ({{ whole_weeks }} + case when {{ weekday % start }} <= {{ weekday % end }}
    then {{ forward }} 0 else -1 end else {{ forward }} 1 else 0 end end)
{%- endmacro %}

{% macro default__last_day(date, datepart) -%}
  {%- set by_months = datepart == 'quarter' and target.type in ('postgres', 'duckdb') -%}
  {%- set next = dbt.dateadd('month' if by_months else datepart, '3' if by_months else '1', dbt.date_trunc(datepart, date)) -%}
  cast({{ dbt.dateadd('day', '-1', next) }} as date)
{%- endmacro %}

{# Aggregates, arrays and sets #}

{% macro default__any_value(expression) -%}
  {{ {'postgres': 'min', 'redshift': 'min', 'trino': 'min', 'duckdb': 'arbitrary', 'athena': 'arbitrary', 'spark': 'first', 'databricks': 'first'}
    .get(target.type, 'any_value') }}({{ expression }})
{%- endmacro %}

{% macro default__bool_or(expression) -%}
  {{ {'snowflake': 'boolor_agg', 'bigquery': 'logical_or', 'spark': 'max', 'databricks': 'max'}.get(target.type, 'bool_or') }}({{ expression }})
{%- endmacro %}

{% macro default__listagg(measure, delimiter_text="','", order_by_clause=none, limit_num=none) -%}
  {%- set order = order_by_clause or '' -%}
  {%- set within = 'within group (' ~ order ~ ')' if order else '' -%}
  {%- if target.type == 'bigquery' or (target.type in ('postgres', 'duckdb') and not limit_num) -%}
    string_agg({{ measure }}, {{ delimiter_text }} {{ order }} {{ 'limit ' ~ limit_num if limit_num }})
  {%- elif target.type == 'postgres' -%}
    array_to_string((array_agg({{ measure }} {{ order }}))[1:{{ limit_num }}], {{ delimiter_text }})
  {%- elif target.type == 'duckdb' -%}
    list_aggr((array_agg({{ measure }} {{ order }}))[1:{{ limit_num }}], 'string_agg', {{ delimiter_text }})
  {%- elif target.type in ('trino', 'athena', 'spark', 'databricks') -%}
    {%- set all = 'collect_list(%s)' % measure if target.type in ('spark', 'databricks') else 'array_agg(%s %s)' % (measure, order) -%}
    array_join({{ 'slice(%s, 1, %s)' % (all, limit_num) if limit_num else all }}, {{ delimiter_text }})
  {%- elif limit_num and target.type == 'redshift' -%}
    {%- set mark = delimiter_text | trim("'") -%}
    regexp_substr(listagg({{ measure }}, {{ delimiter_text }}) {{ within }}, '([^{{ mark }}]+{{ mark }}){1,{{ limit_num - 1 }}}[^{{ mark }}]+')
  {%- elif limit_num -%}
    array_to_string(array_slice(array_agg({{ measure }}){{ within }}, 0, {{ limit_num }}), {{ delimiter_text }})
  {%- else -%}
    listagg({{ measure }}, {{ delimiter_text }}) {{ within }}
  {%- endif -%}
{%- endmacro %}

{% macro default__array_construct(inputs=[], data_type=api.Column.translate_type('integer')) -%}
  {%- set items = inputs | join(' , ') -%}
  {%- if target.type == 'snowflake' %}array_construct({{ items }})
  {%- elif target.type in ('redshift', 'spark', 'databricks') %}array({{ items }})
  {%- elif target.type == 'bigquery' %}{{ '' if inputs else 'ARRAY<%s>' % data_type }}[{{ items }}]
  {%- elif target.type == 'trino' and not inputs %}null
  {%- else %}array[{{ items }}]{{ '' if inputs else '::%s[]' % data_type }}{% endif -%}
{%- endmacro %}

{% macro default__array_append(array, new_element) -%}
  {%- if target.type in ('bigquery', 'redshift', 'spark', 'databricks', 'trino') -%}
    {{ dbt.array_concat(array, dbt.array_construct([new_element])) }}
  {%- else %}array_append({{ array }}, {{ new_element }}){% endif -%}
{%- endmacro %}

{% macro default__array_concat(array_1, array_2) -%}
  {{ {'bigquery': 'array_concat', 'redshift': 'array_concat', 'spark': 'concat', 'databricks': 'concat', 'trino': 'concat'}
    .get(target.type, 'array_cat') }}({{ array_1 }}, {{ array_2 }})
{%- endmacro %}

{% macro default__except() %}except{{ ' distinct' if target.type == 'bigquery' }}{% endmacro %}
{% macro default__intersect() %}intersect{{ ' distinct' if target.type == 'bigquery' }}{% endmacro %}

{% macro default__equals(first_expression, second_expression) -%}
  case when (({{ first_expression }} = {{ second_expression }}) or ({{ first_expression }} is null and {{ second_expression }} is null))
    then 0 else 1 end = 0
{%- endmacro %}

{# Series #}

{% macro default__get_powers_of_two(upper_bound) %}
  {% if upper_bound <= 0 %}{{ exceptions.raise_compiler_error('a series needs a positive upper bound') }}{% endif %}
  {% for bits in range(1, 100) %}{% if 2 ** bits >= upper_bound %}{{ return(bits) }}{% endif %}{% endfor %}
{% endmacro %}

{% macro default__generate_series(upper_bound) %}{{ dbt._series(dbt.get_powers_of_two(upper_bound), upper_bound) }}{% endmacro %}

{% macro duckdb__generate_series(upper_bound) %}
  select generate_series as generated_number from generate_series(1, {{ upper_bound }})
{% endmacro %}

{# The numbers from 1 to `last`, written in binary with one cross join for each bit. #}
{% macro _series(bits, last) %}
  with p as (select 0 as generated_number union all select 1),
  unioned as (
    select {% for bit in range(bits) %}p{{ bit }}.generated_number * power(2, {{ bit }}) + {% endfor %}1 as generated_number
    from {% for bit in range(bits) %}{{ ' cross join ' if bit }}p as p{{ bit }}{% endfor %}
  )
  select * from unioned where generated_number <= {{ last }} order by generated_number
{% endmacro %}

{# Counts the periods between two literal dates. The warehouse has to count any others. #}
{% macro default__get_intervals_between(start_date, end_date, datepart) %}
  {% set known = dbt._periods_between(start_date, end_date, datepart) %}
  {{ return(run_query('').columns[0][0] if known is none else known) }}
{% endmacro %}

{% macro _periods_between(start, end, unit) %}
  {% set literal = "(?i)\\s*(?:cast\\(|to_date\\(|date\\(?)?\\s*'(\\d{4}-\\d\\d-\\d\\d)'\\s*(?:::\\s*\\w+|as \\w+\\s*\\)|(?:,\\s*'yyyy-mm-dd'\\s*)?\\))?\\s*" %}
  {% set found = [modules.re.fullmatch(literal, start ~ ''), modules.re.fullmatch(literal, end ~ '')] %}
  {% if none in found %}{{ return(none) }}{% endif %}
  {% set first, last = modules.datetime.date.fromisoformat(found[0][1]), modules.datetime.date.fromisoformat(found[1][1]) %}
  {% set days, years = (last - first).days, last.year - first.year %}
  {{ return({'minute': days * 1440, 'hour': days * 24, 'day': days, 'month': years * 12 + last.month - first.month, 'year': years}.get(unit | lower)) }}
{% endmacro %}

{#
  The real macro asks the warehouse how many periods there are. Where that cannot be worked out
  here, the SQL counts them itself, which reads the same columns and gives the same rows.
#}
{% macro default__date_spine(datepart, start_date, end_date) -%}
  {#- Only the warehouse knows the very text that dbt compiles. -#}
  {%- do dbt.get_intervals_between(start_date, end_date, datepart) ~ '' if flags.WHICH == 'compile' -%}
  {%- set count = dbt._periods_between(start_date, end_date, datepart) %}
  with rawdata as (
    {{ dbt._series(dbt.get_powers_of_two(count), count) if count else dbt._series(24, dbt.datediff(start_date, end_date, datepart)) }}
  ),
  all_periods as (
    select ({{ dbt.dateadd(datepart, 'row_number() over (order by generated_number) - 1', start_date) }}) as date_{{ datepart }}
    from rawdata
  ),
  filtered as (select * from all_periods where date_{{ datepart }} <= {{ end_date }})
  select * from filtered
{% endmacro %}
