select *
from {{ ref('stg_sessions') }}
where not is_cancelled
