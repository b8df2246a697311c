-- One row for each hour of the day.
select hour, sum(impressions) as impressions, sum(clicks) as clicks, sum(clicks) / sum(impressions) as ctr
from ads_slots
group by hour
