-- One row for each ad that is listed or was shown. Impressions that name no ad share a null ID.
with ads as (
    select *
    from ads_ad_rows
    where row_order in (select min(row_order) from ads_ad_rows group by adgroup_id)
),

shown as (
    select adgroup_id, count(*) as impressions, sum(clk) as clicks
    from ads_impressions
    group by adgroup_id
)

select
    adgroup_id,
    cate_id,
    campaign_id,
    customer,
    brand,
    price,
    row_order is not null as listed,
    coalesce(impressions, 0) as impressions,
    coalesce(clicks, 0) as clicks,
    clicks / impressions as ctr
from ads
full join shown using (adgroup_id)
