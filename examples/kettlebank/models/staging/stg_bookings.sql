select id as booking_id, ses as session_id, mbr as member_id, st as status
from {{ source('raw', 'bkg') }}
