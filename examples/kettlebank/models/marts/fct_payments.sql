select
    p.payment_id,
    p.invoice_id,
    p.paid_on,
    p.method,
    case when p.outcome = 'R' then -p.amount else p.amount end / 100 as amount,
    i.total
from {{ ref('int_collections') }} p
join {{ ref('fct_invoices') }} i on i.invoice_id = p.invoice_id
