-- One row per day.
select day, count(*) as searches, count(distinct user_id) as users
from search_queries
where day in (${days})
group by day
