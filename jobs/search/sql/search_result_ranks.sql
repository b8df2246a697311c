-- One row per position in the results that was clicked.
select result_rank, count(*) as clicks
from search_queries
where result_rank is not null
group by result_rank
