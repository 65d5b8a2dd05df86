select id as swipe_id, mbr as member_id, clb as club_code, ts as swiped_at, dir as direction, res as result
from {{ source('raw', 'swp') }}
