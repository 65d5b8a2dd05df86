# Questions and tasks on an untidy warehouse. They are model-labelled. `grainline eval validate` runs
# each query and each fault, and shows that the tempting query gives other rows than the right one.
project: ../kettlebank
warehouse: kettlebank.duckdb
today: 2025-07-01

questions:
  # A filter far upstream leaves out rows that the question asks for, or a look-alike table keeps too many.
  - id: billed-everywhere
    question: What did all our clubs together invoice, franchises included, with VAT and without void invoices?
    sql: select sum(total) from fct_invoices where state <> 4
    tempting: select sum(total) * 1.2 from fct_revenue
    fact: {about: fct_revenue, says: "not is_franchise"}
  - id: franchise-invoices
    question: How many invoices that are not void has the Elmfield club issued?
    sql: select count(*) from fct_invoices where club_code = 'ELM' and state <> 4
    tempting: select count(*) from fct_revenue where club_code = 'ELM'
    fact: {about: fct_revenue, says: "not is_franchise"}
  - id: clubs-with-revenue
    question: How many different clubs issued an invoice in March 2025?
    sql: select count(distinct club_code) from fct_invoices where month(issued_on) = 3
    tempting: select count(*) from revenue_by_month where month = '2025-03-01'
    fact: {about: revenue_by_month, says: "not is_franchise"}
  - id: rent-bill
    question: What is the monthly rent of all six clubs together?
    sql: select sum(rent) from dim_clubs
    tempting: select sum(rent) from club_scorecard where month = '2025-03-01'
    fact: {about: club_scorecard, says: "not is_franchise"}
  - id: void-count
    question: How many invoices were voided?
    sql: select count(*) from fct_invoices where state = 4
    tempting: select (select count(*) from fct_invoices) - (select count(*) from fct_revenue)
    fact: {about: fct_revenue, says: "not is_franchise"}
  - id: drafts
    question: How many invoices are in the billing system, drafts included?
    sql: select count(*) from raw.inv
    tempting: select count(*) from fct_invoices
    fact: {about: fct_invoices, says: "st <> 1"}
  - id: ever-joined
    question: How many members have ever joined, counting those who since cancelled or froze?
    sql: select count(*) from dim_members
    tempting: select count(*) from members
    fact: {about: members, says: "status = 'A'"}
  - id: joined-in-february
    question: How many members joined in February 2025, whether or not they are still with us?
    sql: select count(*) from dim_members where date_trunc('month', joined_on) = '2025-02-01'
    tempting: select sum(joiners) from signups where month = '2025-02-01'
    fact: {about: signups, says: "status = 'A'"}
  - id: active-members
    question: How many active members do we have now?
    sql: select count(*) from members
    tempting: select count(*) from dim_members
    fact: {about: members, says: "status = 'A'"}
  - id: members-and-staff
    question: How many members and staff together are registered at the Ashgrove club?
    sql: select count(*) from dim_people where club_code = 'ASH'
    tempting: select count(*) from dim_members where club_code = 'ASH'
    fact: {about: dim_members, says: "not is_staff"}
  - id: entries
    question: How many times was someone let in at a club, counting each entry on the same day?
    sql: select count(*) from int_entries
    tempting: select count(*) from fct_visits
    fact: {about: fct_visits, says: "first row per member_id, visited_on"}
  - id: turned-away
    question: How many swipes to get in were made in all, granted or denied?
    sql: select count(*) from stg_swipes where direction = 'I'
    tempting: select count(*) from int_entries
    fact: {about: int_entries, says: "result = 'G'"}
  - id: sessions-planned
    question: How many class sessions were on the timetable, cancelled ones included?
    sql: select count(*) from stg_sessions
    tempting: select count(*) from fct_sessions
    fact: {about: fct_sessions, says: "not is_cancelled"}
  - id: all-bookings
    question: How many class bookings were made in all, counting the waiting list?
    sql: select count(*) from stg_bookings
    tempting: select count(*) from fct_bookings
    fact: {about: fct_bookings, says: "status <> 'W'"}
  - id: payment-attempts
    question: How many payment attempts were made by direct debit (DD), failed ones included and refunds not?
    sql: select count(*) from stg_payments where method = 'DD' and outcome <> 'R'
    tempting: select count(*) from fct_payments where method = 'DD' and amount > 0
    fact: {about: fct_payments, says: "outcome <> 'F'"}
  - id: training-invoices
    question: How many personal training invoices are there, paid, unpaid or void?
    sql: select count(*) from fct_invoices where kind = 'P'
    tempting: select count(*) from receivables where product = 'Personal training'
    fact: {about: receivables, says: "state = 2"}

  # An old or experimental table has the likelier name.
  - id: revenue-total
    question: What is our total revenue in the summary for the board?
    sql: select sum(revenue) from revenue_by_month
    tempting: select sum(revenue) from revenue_summary
    fact: {about: revenue_summary, says: "deprecated"}
  - id: revenue-april
    question: "Give me a summary of revenue: how much was it in April 2025?"
    sql: select sum(revenue) from revenue_by_month where month = '2025-04-01'
    tempting: select revenue from revenue_summary where month = '2025-04-01'
    fact: {about: revenue_summary, says: "deprecated"}
  - id: member-list
    question: How long is the list of members, past and present, of the Brookside club?
    sql: select count(*) from dim_members where club_code = 'BRK'
    tempting: select count(*) from member_list where club_code = 'BRK'
    fact: {about: member_list, says: "deprecated"}
  - id: daily-visits
    question: How many daily visits did the clubs have in May 2025, in all?
    sql: select count(*) from fct_visits where month(visited_on) = 5
    tempting: select sum(visits) from visits_daily where month(day) = 5
    fact: {about: visits_daily, says: "sandbox"}

  # A surrogate key hides what one row is.
  - id: plus-members
    question: How many memberships have we sold on the PLS plan? One member has one membership.
    sql: select count(distinct member_id) from fct_memberships where plan = 'PLS'
    tempting: select count(membership_key) from fct_memberships where plan = 'PLS'
    fact: {about: fct_memberships, says: "one row per member_id and period"}
  - id: plan-sizes
    question: How many people have held a membership of each plan?
    sql: select plan, count(distinct member_id) from fct_memberships group by 1
    tempting: select plan, count(*) from fct_memberships group by 1
    fact: {about: fct_memberships, says: "one row per member_id and period"}
  - id: tier-one
    question: How many clubs are in tier 1 today?
    sql: select count(*) from club_tiers where tier = 1 and until is null
    tempting: select count(club_key) from club_tiers where tier = 1
    fact: {about: club_tiers, says: "one row per club_code and"}
  - id: visits-by-tier
    question: How many visits were made to clubs of each tier, by the tier that a club has today?
    sql: select tier, count(*) from fct_visits join club_tiers using (club_code) where until is null group by 1
    tempting: select tier, count(*) from fct_visits join club_tiers using (club_code) group by 1
    fact: {about: club_tiers, says: "one row per club_code and"}
  - id: wallet-holders
    question: How many wallets are there?
    sql: select count(distinct member_id) from wallets
    tempting: select count(*) from wallets
    fact: {about: wallets, says: "one row per member_id and month"}

  # A number does not add up over the rows of its table.
  - id: credit-owed
    question: How much credit is in wallets at the end of the first half of 2025?
    sql: select credit from wallet_totals where month = '2025-06-01'
    tempting: select sum(credit) from wallet_totals
    fact: {about: wallet_totals.credit, says: "do not sum"}
  - id: wallet-of-one
    question: What amount does member 12 have in their wallet now, at the end of June 2025?
    sql: select amount from wallets where member_id = 12 and month = '2025-06-01'
    tempting: select sum(amount) from wallets where member_id = 12
    fact: {about: wallets.amount, says: "do not sum"}
  - id: mrr-now
    question: What is our MRR at the end of the second quarter of 2025?
    sql: select sum(mrr) from fct_memberships where period = '2025-06-01'
    tempting: select sum(mrr) from fct_memberships where quarter(period) = 2
    fact: {about: fct_memberships.mrr, says: "do not sum"}
  - id: visitors
    question: How many different visitors did the Canal Street club have in the first half of 2025?
    sql: select count(distinct member_id) from fct_visits where club_code = 'CAN'
    tempting: select sum(visitors) from club_traffic where club_code = 'CAN'
    fact: {about: club_traffic.visitors, says: "count(distinct member_id)"}
  - id: payers
    question: How many payers brought in our revenue in the first quarter of 2025?
    sql: select count(distinct member_id) from fct_revenue where quarter(issued_on) = 1
    tempting: select sum(payers) from revenue_by_month where quarter(month) = 1
    fact: {about: revenue_by_month.payers, says: "count(distinct member_id)"}
  - id: ticket
    question: What was the average ticket, that is revenue for each invoice, over the whole half year?
    sql: select avg(total) from fct_revenue
    tempting: select avg(ticket) from revenue_by_month
    fact: {about: revenue_by_month.ticket, says: "avg(total)"}
  - id: turnout
    question: What is the turnout over all class bookings?
    sql: select sum(attended) / sum(bookings) from class_stats
    tempting: select avg(turnout) from class_stats
    fact: {about: class_stats.turnout, says: "avg(case"}
  - id: places
    question: What was the total capacity of the class sessions that were held and had bookings?
    sql: select sum(capacity) from fct_sessions where session_id in (select session_id from fct_bookings)
    tempting: select sum(capacity) from fct_bookings
    fact: {about: fct_bookings.capacity, says: "do not sum"}
  - id: paid-invoices
    question: What is the total of the invoices for which a payment came in?
    sql: select sum(total) from fct_invoices where invoice_id in (select invoice_id from fct_payments)
    tempting: select sum(total) from fct_payments
    fact: {about: fct_payments.total, says: "do not sum"}
  - id: one-rent
    question: How much rent do our own clubs, without franchises, pay in one month? The club scorecard has rents.
    sql: select sum(rent) from dim_clubs where not is_franchise
    tempting: select sum(rent) from club_scorecard
    fact: {about: club_scorecard.rent, says: "do not sum"}

  # A value is coded, and only the SQL of another model says what it stands for.
  - id: unpaid
    question: How many invoices are unpaid?
    sql: select count(*) from fct_invoices where state = 2
    tempting: select count(*) from fct_invoices where state <> 3
    fact: {about: fct_invoices.state, says: "2 is 'Unpaid'"}
  - id: paid-total
    question: What is the total of the invoices whose state is paid?
    sql: select sum(total) from fct_invoices where state = 3
    tempting: select sum(total) from fct_invoices where state = 2
    fact: {about: fct_invoices.state, says: "3 is 'Paid'"}
  - id: joining-revenue
    question: How much revenue came from joining fees?
    sql: select sum(total) from fct_revenue where kind = 'J'
    tempting: select sum(total) from fct_revenue where kind = 'M'
    fact: {about: fct_revenue.kind, says: "'J' is 'Joining fee'"}
  - id: training-revenue
    question: How much revenue came from personal training?
    sql: select sum(total) from fct_revenue where kind = 'P'
    tempting: select sum(total) from fct_revenue where kind = 'PT'
    fact: {about: fct_revenue.kind, says: "'P' is 'Personal training'"}
  - id: cycling
    question: How many cycling sessions were held?
    sql: select count(*) from fct_sessions where discipline = 'SP'
    tempting: select count(*) from fct_sessions where discipline ilike 'c%'
    fact: {about: fct_sessions.discipline, says: "'SP' is 'Cycling'"}
  - id: circuits
    question: How many members have booked a circuits class, leaving out the waiting list?
    sql: select count(distinct member_id) from fct_bookings where discipline = 'HI'
    tempting: select count(distinct member_id) from fct_bookings where discipline ilike 'c%'
    fact: {about: fct_bookings.discipline, says: "'HI' is 'Circuits'"}
  - id: walk-ins
    question: How many members, past and present, joined through the walk-in channel?
    sql: select count(*) from dim_members where channel = 'D'
    tempting: select count(*) from dim_members where channel = 'W'
    fact: {about: dim_members.channel, says: "'D' is 'Walk-in'"}
  - id: northern-clubs
    question: How many clubs are in the north?
    sql: select count(*) from dim_clubs where region = 'Uplands'
    tempting: select count(*) from dim_clubs where region = 'North'
    fact: {about: dim_clubs.region, says: "'N' then 'Uplands'"}
  - id: frozen
    question: How many members have frozen their membership?
    sql: select count(*) from dim_members where status = 'F'
    tempting: select count(*) from dim_members where status = 'X'
    fact: {about: dim_people.is_frozen, says: "status = 'F'"}

  # Columns of one name are computed differently.
  - id: revenue-with-vat
    question: What was our revenue with VAT, which is 20%?
    sql: select sum(total) * 1.2 from fct_revenue
    tempting: select sum(total) from fct_revenue
    fact: {about: fct_revenue.total, says: "amount / 120"}
  - id: largest-invoice
    question: What is the amount of the largest invoice, in pounds?
    sql: select max(total) from fct_invoices
    tempting: select max(amount) from stg_invoices
    fact: {about: fct_invoices.total, says: "amount / 100"}
  - id: class-hours
    question: How many hours of class sessions were held, by their length?
    sql: select sum(length) / 60 from fct_sessions
    tempting: select sum(length) from fct_sessions
    fact: {about: fct_sessions.length, says: "duration / 60"}
  - id: cash-in
    question: What amount did payments bring in before refunds?
    sql: select sum(amount) from fct_payments where amount > 0
    tempting: select sum(amount) from fct_payments
    fact: {about: fct_payments.amount, says: "when outcome = 'R' then -amount"}

tasks:
  - id: doubled-revenue
    kind: diagnosis
    prompt: Revenue in club_scorecard is about twice what Finance expects. Which model has the fault?
    inject:
      - file: models/intermediate/int_clubs.sql
        old: "from {{ ref('dim_clubs') }}"
        new: "from {{ ref('dim_clubs') }} join {{ ref('club_tiers') }} using (club_code)"
    names: [int_clubs]
  - id: revenue-too-high
    kind: diagnosis
    prompt: Revenue in club_scorecard is several times too high. Which model has the fault?
    inject:
      - file: models/intermediate/int_billing.sql
        old: "c.club_code = i.club_code"
        new: "c.club_code = c.club_code"
    names: [int_billing]
  - id: visits-too-high
    kind: diagnosis
    prompt: club_scorecard shows more visits than the clubs counted at the door. Which model has the fault?
    inject:
      - file: models/marts/fct_visits.sql
        old: "partition by member_id, visited_on"
        new: "partition by member_id, swiped_at"
    names: [fct_visits]
  - id: visits-doubled
    kind: diagnosis
    prompt: The entries behind club_traffic include people who were leaving or were turned away. Which model has the fault?
    inject:
      - file: models/intermediate/int_entries.sql
        old: "'I' and result"
        new: "'I' or result"
    names: [int_entries]
  - id: few-joiners
    kind: diagnosis
    prompt: signups shows far too few joiners. Which model has the fault?
    inject:
      - file: models/marts/dim_people.sql
        old: "from {{ ref('stg_people') }}"
        new: "from {{ ref('stg_people') }}\nsemi join {{ ref('stg_people') }} r on r.member_id = stg_people.referrer_id"
    names: [dim_people]
  - id: no-joiners
    kind: diagnosis
    prompt: signups has lost most of its joiners, though the gyms are as full as ever. Which model has the fault?
    inject:
      - file: models/staging/stg_people.sql
        old: "where typ <> 9"
        new: "where typ <> 9 and ref_id <> id"
    names: [stg_people]
  - id: many-bookings
    kind: diagnosis
    prompt: class_stats counts more bookings than there are. Which model has the fault?
    inject:
      - file: models/marts/fct_sessions.sql
        old: "from {{ ref('int_timetable') }}"
        new: "from {{ ref('int_timetable') }} left join {{ ref('club_tiers') }} using (club_code)"
    names: [fct_sessions]
  - id: small-credit
    kind: diagnosis
    prompt: The credit in wallet_totals is a hundred times too small. Which model has the fault?
    inject:
      - file: models/staging/stg_wallet.sql
        old: "amt / 100"
        new: "amt / 10000"
    names: [stg_wallet]
