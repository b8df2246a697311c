-- One row for each of the 100 most clicked brands or categories, and one for `unknown`.
with totals as (
    select
        coalesce(case when ${by} = 'brand' then brand else cate_id end, 'unknown') as name,
        sum(impressions) as impressions,
        sum(clicks) as clicks
    from ads_by_ad
    where impressions > 0
    group by 1
)

select name as brand, name as cate_id, impressions, clicks, clicks / impressions as ctr
from (
    (select * from totals where name != 'unknown' order by clicks desc, name limit 100)
    union all
    (select * from totals where name = 'unknown')
) as chosen
