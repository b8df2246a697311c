-- One row per day, site and path.
select day, site, path, count(*) as page_views
from page_views
group by day, site, path
