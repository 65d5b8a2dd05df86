select
    md5(cd || '-' || eff_from) as club_key,
    cd as club_code,
    tier,
    eff_from as since,
    eff_to as until
from {{ source('raw', 'clb_hist') }}
