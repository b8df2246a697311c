-- One row for each of the 100 most clicked sites.
with top as (
    select site, count(*) as clicks
    from search_queries
    where site is not null
    group by site
    order by clicks desc, site
    limit 100
)

select row_number() over (order by clicks desc, site) as rank, *
from top
