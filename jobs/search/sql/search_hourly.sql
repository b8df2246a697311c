-- One row per hour of the day.
select second_of_day div 3600 as hour, count(*) as searches
from search_queries
group by second_of_day div 3600
