select
    invoice_id,
    member_id,
    club_code,
    issued_on,
    kind,
    state,
    amount / 100 as total
from {{ ref('stg_invoices') }}
