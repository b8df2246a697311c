-- One row per day, site and HTTP status.
select
    day,
    site,
    status,
    sum(requests) as requests,
    sum(if(kind = 'bot', requests, 0)) as bot_requests
from traffic
where kind <> 'excluded'
group by day, site, status
