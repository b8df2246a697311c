-- One row: the totals, and how much of each file has each field or finds its match.
with of_ads as (
    select
        cast(sum(impressions) as bigint) as impressions,
        cast(sum(clicks) as bigint) as clicks,
        count(case when impressions > 0 then adgroup_id end) as ads,
        cast(sum(case when listed then impressions else 0 end) as bigint) as with_ad,
        count_if(listed) as listed,
        count(cate_id) as with_cate_id,
        count(campaign_id) as with_campaign_id,
        count(customer) as with_customer,
        count(brand) as with_brand,
        count(price) as with_price
    from ads_by_ad
),

of_users as (
    select
        count(shown.user_id) as users,
        cast(sum(case when profiles.user_id is null then 0 else impressions end) as bigint)
            as with_profile
    from (select user_id, count(*) as impressions from ads_impressions group by user_id) as shown
    left join ads_given_profiles as profiles on shown.user_id = profiles.user_id
)

select
    of_ads.*,
    of_users.*,
    (select count(*) from ads_ad_rows) as ad_rows,
    (select count(*) from ads_profile_rows) as profile_rows
from of_ads
cross join of_users
