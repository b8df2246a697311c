-- One row per day, site and path on which visits began.
select day, site, path, count(*) as visits, count_if(is_bounce) as bounces
from page_views
where is_entry
group by day, site, path
