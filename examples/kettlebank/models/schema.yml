version: 2

models:
  - name: dim_clubs
    columns:
      - {name: club_code, data_tests: [unique, not_null]}
  - name: dim_members
    columns:
      - {name: member_id, data_tests: [unique, not_null]}
  - name: stg_people
    columns:
      - {name: member_id, data_tests: [unique, not_null]}
  - name: stg_invoices
    columns:
      - {name: invoice_id, data_tests: [unique, not_null]}
  - name: stg_sessions
    columns:
      - {name: session_id, data_tests: [unique, not_null]}
  - name: fct_memberships
    columns:
      - {name: membership_key, data_tests: [unique, not_null]}
  - name: fct_bookings
    columns:
      - {name: booking_key, data_tests: [unique, not_null]}
  - name: club_tiers
    columns:
      - {name: club_key, data_tests: [unique, not_null]}
  - name: fct_revenue
    description: Revenue as the board sees it.
  - name: revenue_summary
    deprecation_date: 2025-03-01
  - name: member_list
    deprecation_date: 2025-02-01

exposures:
  - name: board_pack
    type: dashboard
    owner: {name: Finance}
    depends_on: [ref('revenue_by_month'), ref('club_scorecard'), ref('wallet_totals')]
  - name: timetable_review
    type: dashboard
    owner: {name: Operations}
    depends_on: [ref('class_stats'), ref('club_traffic')]
