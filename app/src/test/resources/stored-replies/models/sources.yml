sources: [{name: raw, tables: [{name: sales}]}]
