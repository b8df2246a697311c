-- One row per day, site and kind of request. Together they account for every loaded line.
select day, site, kind, sum(requests) as requests
from traffic
group by day, site, kind
