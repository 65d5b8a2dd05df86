select
    club_code,
    case discipline when 'YG' then 'Yoga' when 'SP' then 'Cycling' when 'HI' then 'Circuits' when 'BX' then 'Boxing' end as class,
    count(*) as bookings,
    count(*) filter (where status = 'A') as attended,
    count(*) filter (where status = 'N') as missed,
    count(*) filter (where status = 'C') as withdrawn,
    avg(case when status = 'A' then 1 else 0 end) as turnout
from {{ ref('fct_bookings') }}
group by 1, 2
