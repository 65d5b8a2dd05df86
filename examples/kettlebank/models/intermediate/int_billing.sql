select i.*
from {{ ref('stg_invoices') }} i
join {{ ref('int_clubs') }} c on c.club_code = i.club_code
where i.state <> 4
