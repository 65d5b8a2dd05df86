select
    md5(member_id || '-' || billed_month) as membership_key,
    member_id,
    billed_month as period,
    plan,
    fee / 100 as mrr
from {{ ref('stg_subscriptions') }}
