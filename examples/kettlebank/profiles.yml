kettlebank:
  target: prod
  outputs:
    prod:
      type: duckdb
      path: kettlebank.duckdb
