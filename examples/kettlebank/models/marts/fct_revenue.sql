select invoice_id, member_id, club_code, issued_on, kind, amount / 120 as total
from {{ ref('int_billing') }}
