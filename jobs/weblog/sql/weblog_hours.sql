-- One row per day, site and hour.
select
    day,
    site,
    hour,
    sum(requests) as requests,
    sum(if(kind = 'page view', requests, 0)) as page_views,
    sum(if(kind = 'bot', requests, 0)) as bot_requests
from traffic
where kind <> 'excluded'
group by day, site, hour
