select member_id, club_code, status, joined_on, channel, referrer_id
from {{ ref('dim_people') }}
where not is_staff
