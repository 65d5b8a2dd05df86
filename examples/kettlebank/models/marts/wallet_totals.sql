select month, sum(amount) as credit
from {{ ref('wallets') }}
group by 1
