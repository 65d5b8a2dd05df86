select swiped_at::date as day, club_code, count(*) as visits
from {{ ref('stg_swipes') }}
group by 1, 2
