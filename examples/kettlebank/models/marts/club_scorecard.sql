select r.club_code, r.month, r.revenue, t.visits, c.rent, c.region
from {{ ref('revenue_by_month') }} r
join {{ ref('dim_clubs') }} c on c.club_code = r.club_code
left join {{ ref('club_traffic') }} t on t.club_code = r.club_code and t.month = r.month
