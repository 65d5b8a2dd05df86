select mbr as member_id, mth as billed_month, pln as plan, fee
from {{ source('raw', 'sub') }}
