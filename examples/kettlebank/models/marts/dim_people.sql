select *, person_type = 2 as is_staff, status = 'F' as is_frozen
from {{ ref('stg_people') }}
