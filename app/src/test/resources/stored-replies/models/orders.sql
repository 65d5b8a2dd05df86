select id, total, status from {{ source('raw', 'sales') }}
