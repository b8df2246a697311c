-- One row per keyword.
select keyword, count(*) as searches
from search_queries
group by keyword
