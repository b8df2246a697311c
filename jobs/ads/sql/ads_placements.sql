-- One row for each placement.
select placement, sum(impressions) as impressions, sum(clicks) as clicks, sum(clicks) / sum(impressions) as ctr
from ads_slots
group by placement
