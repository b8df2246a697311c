-- One row per day, site and path that got a 404, whoever asked for it.
select day, site, missing_path as path, sum(requests) as requests
from traffic
where missing_path is not null
group by day, site, missing_path
