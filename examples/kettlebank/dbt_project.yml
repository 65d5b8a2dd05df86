name: kettlebank
version: "1.0.0"
profile: kettlebank

flags:
  send_anonymous_usage_stats: false

on-run-start:
  - "{{ load_raw_data() }}"

models:
  kettlebank:
    +materialized: table
