select *, swiped_at::date as visited_on
from {{ ref('stg_swipes') }}
where direction = 'I' and result = 'G'
