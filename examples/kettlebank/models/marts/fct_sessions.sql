select session_id, club_code, held_on, discipline, capacity, duration / 60 as length
from {{ ref('int_timetable') }}
