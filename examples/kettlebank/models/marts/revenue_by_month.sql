select
    date_trunc('month', issued_on) as month,
    club_code,
    sum(total) as revenue,
    count(distinct member_id) as payers,
    avg(total) as ticket
from {{ ref('fct_revenue') }}
group by 1, 2
