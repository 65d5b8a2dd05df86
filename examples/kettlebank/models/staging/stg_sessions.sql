select
    id as session_id,
    clb as club_code,
    dt as held_on,
    dsc as discipline,
    cap as capacity,
    dur as duration,
    cxl = 1 as is_cancelled
from {{ source('raw', 'ses') }}
