select id as member_id, clb as club_code, joined as joined_on
from {{ source('raw', 'mbr') }}
