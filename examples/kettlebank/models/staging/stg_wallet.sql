select id as movement_id, mbr as member_id, dt as moved_on, amt / 100 as amount
from {{ source('raw', 'wlt') }}
