select swipe_id as visit_id, member_id, club_code, visited_on
from {{ ref('int_entries') }}
qualify row_number() over (partition by member_id, visited_on order by swiped_at, swipe_id) = 1
