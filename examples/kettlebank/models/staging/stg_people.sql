select
    id as member_id,
    clb as club_code,
    typ as person_type,
    st as status,
    joined as joined_on,
    src as channel,
    ref_id as referrer_id
from {{ source('raw', 'mbr') }}
where typ <> 9
