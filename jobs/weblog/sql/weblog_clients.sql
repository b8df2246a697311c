-- One row per day, site and client, from which any range of days gets its exact unique IPs.
select day, site, client, count(*) as page_views
from page_views
group by day, site, client
