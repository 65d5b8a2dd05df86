select id as payment_id, inv as invoice_id, dt as paid_on, mth as method, st as outcome, amt as amount
from {{ source('raw', 'pay') }}
