{# Stands in for the ingestion tool. #}
{% macro load_raw_data() %}
    create schema if not exists raw;
    {% for table in ['bkg', 'clb', 'clb_hist', 'inv', 'mbr', 'pay', 'ses', 'sub', 'swp', 'wlt'] %}
    create or replace table raw.{{ table }} as select * from read_csv('raw/{{ table }}.csv');
    {% endfor %}
{% endmacro %}
