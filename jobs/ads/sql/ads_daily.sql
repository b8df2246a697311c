-- One row for each day.
select day, sum(impressions) as impressions, sum(clicks) as clicks, sum(clicks) / sum(impressions) as ctr
from ads_slots
group by day
