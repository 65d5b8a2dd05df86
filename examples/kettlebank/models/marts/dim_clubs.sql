select
    club_code,
    club_name,
    case region when 'N' then 'Uplands' when 'S' then 'Riverside' end as region,
    ownership = 'F' as is_franchise,
    rent
from {{ ref('stg_clubs') }}
