-- One row for each of the 100 most clicked ads.
select
    row_number() over (order by clicks desc, adgroup_id) as rank,
    adgroup_id,
    impressions,
    clicks,
    ctr,
    coalesce(cate_id, 'unknown') as cate_id,
    coalesce(brand, 'unknown') as brand,
    price
from (
    select *
    from ads_by_ad
    where impressions > 0 and adgroup_id is not null
    order by clicks desc, adgroup_id
    limit 100
) as top
