select
    date_trunc('month', joined_on) as month,
    case channel when 'W' then 'Website' when 'R' then 'Referral' when 'D' then 'Walk-in' when 'C' then 'Corporate' end as source,
    count(*) as joiners
from {{ ref('members') }}
group by 1, 2
