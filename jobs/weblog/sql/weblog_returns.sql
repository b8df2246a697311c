-- One row per day, site, and earlier day on which those clients last viewed a page ('' if never).
-- The unique IPs of days a to b are exactly the sum over those days where previous_day < a.
-- An empty site stands for all sites together.
with recent as (
    select day, site, client
    from weblog_clients
    where client in (select client from weblog_clients where day >= ${since})
),

seen as (
    select distinct day, if(together, '', site) as site, client
    from recent
    cross join (select true as together union all select false as together) as ways
),

gaps as (
    select day, site, lag(day, 1, '') over (partition by site, client order by day) as previous_day
    from seen
)

select day, site, previous_day, count(*) as clients
from gaps
where day >= ${since}
group by day, site, previous_day
