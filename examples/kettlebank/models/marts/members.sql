select member_id, club_code, joined_on, channel
from {{ ref('dim_members') }}
where status = 'A'
