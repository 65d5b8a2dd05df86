select *
from {{ ref('dim_clubs') }}
where not is_franchise
