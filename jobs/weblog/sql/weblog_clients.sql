-- One row per day, site and client.
select day, site, client, count(*) as page_views
from page_views
group by day, site, client
