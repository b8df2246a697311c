-- One row per day, site and browser.
select day, site, browser, count(*) as page_views
from page_views
group by day, site, browser
