select distinct billed_month as month_start
from {{ ref('stg_subscriptions') }}
