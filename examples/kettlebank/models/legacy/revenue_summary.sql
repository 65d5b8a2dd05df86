select date_trunc('month', issued_on) as month, sum(amount) / 100 as revenue
from {{ ref('stg_invoices') }}
group by 1
