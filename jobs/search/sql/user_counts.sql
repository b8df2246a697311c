-- One row per number of searches, with how many users made that many.
with per_user as (
    select user_id, count(*) as searches
    from search_queries
    group by user_id
)

select searches, count(*) as users
from per_user
group by searches
