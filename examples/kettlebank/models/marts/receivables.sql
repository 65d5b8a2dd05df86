select
    invoice_id,
    member_id,
    issued_on,
    total,
    case kind when 'M' then 'Membership' when 'J' then 'Joining fee' when 'P' then 'Personal training' end as product,
    case state when 2 then 'Unpaid' when 3 then 'Paid' when 4 then 'Void' end as standing
from {{ ref('fct_invoices') }}
where state = 2
