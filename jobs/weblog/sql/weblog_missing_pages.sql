-- One row per day, site and path that got a 404, whoever asked for it.
select day, site, path, count(*) as requests
from weblog_requests
where status = 404 and not is_excluded
group by day, site, path
