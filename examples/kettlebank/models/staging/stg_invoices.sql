select
    id as invoice_id,
    mbr as member_id,
    clb as club_code,
    dt as issued_on,
    k as kind,
    st as state,
    amt as amount
from {{ source('raw', 'inv') }}
where st <> 1
