select *
from {{ ref('stg_payments') }}
where outcome <> 'F'
