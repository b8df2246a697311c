-- One row per day, site and section.
select day, site, section, count(*) as page_views
from page_views
group by day, site, section
