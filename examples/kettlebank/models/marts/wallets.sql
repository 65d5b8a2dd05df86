select w.member_id, m.month_start as month, sum(w.amount) as amount
from {{ ref('stg_wallet') }} w
join {{ ref('int_months') }} m on w.moved_on < m.month_start + interval 1 month
group by 1, 2
