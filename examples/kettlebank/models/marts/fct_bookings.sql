select
    md5(b.session_id || '-' || b.member_id) as booking_key,
    b.session_id,
    b.member_id,
    b.status,
    s.club_code,
    s.held_on,
    s.discipline,
    s.capacity,
    s.length
from {{ ref('stg_bookings') }} b
join {{ ref('fct_sessions') }} s on s.session_id = b.session_id
where b.status <> 'W'
