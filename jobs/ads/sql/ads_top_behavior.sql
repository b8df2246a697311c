-- One row for each top ad.
select *
from ads_behavior
where adgroup_id in (${top_ads})
