-- One row for each of the 100 most searched keywords. Users are counted for those alone.
with top as (
    select keyword, searches
    from keyword_counts
    order by searches desc, keyword
    limit 100
),

counted as (
    select top.keyword, top.searches, count(distinct queries.user_id) as users
    from search_queries as queries
    inner join top on queries.keyword = top.keyword
    group by top.keyword, top.searches
)

select row_number() over (order by searches desc, keyword) as rank, *
from counted
