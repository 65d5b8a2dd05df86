select
    club_code,
    date_trunc('month', visited_on) as month,
    count(*) as visits,
    count(distinct member_id) as visitors
from {{ ref('fct_visits') }}
group by 1, 2
