-- One row for each top ad, profile field and value.
with shown as (
    select adgroup_id, user_id, count(*) as impressions, sum(clk) as clicks
    from ads_impressions
    where adgroup_id in (${top_ads})
    group by adgroup_id, user_id
),

described as (
    select
        adgroup_id,
        impressions,
        clicks,
        cms_segid,
        cms_group_id,
        final_gender_code,
        age_level,
        pvalue_level,
        shopping_level,
        occupation,
        new_user_class_level
    from shown
    left join ads_profiles using (user_id)
)

select
    adgroup_id,
    field,
    coalesce(cast(level as string), 'unknown') as value,
    sum(impressions) as impressions,
    sum(clicks) as clicks
from described
unpivot include nulls (
    level for field in (
        cms_segid, cms_group_id, final_gender_code, age_level, pvalue_level, shopping_level,
        occupation, new_user_class_level
    )
)
group by adgroup_id, field, level
