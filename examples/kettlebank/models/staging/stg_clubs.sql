select cd as club_code, nm as club_name, rgn as region, own as ownership, rent
from {{ source('raw', 'clb') }}
