-- One row for each ad that was shown: what its viewers did on the site, each viewer counted once.
with per_user as (
    select
        user_id,
        count_if(btag = 'pv') as pv,
        count_if(btag = 'cart') as cart,
        count_if(btag = 'fav') as fav,
        count_if(btag = 'buy') as buy
    from ads_actions
    group by user_id
),

per_ad as (
    select
        adgroup_id,
        coalesce(sum(pv), 0) as pv,
        coalesce(sum(cart), 0) as cart,
        coalesce(sum(fav), 0) as fav,
        coalesce(sum(buy), 0) as buy
    from (select distinct adgroup_id, user_id from ads_impressions) as viewers
    left join per_user using (user_id)
    where adgroup_id is not null
    group by adgroup_id
)

select
    *,
    try_divide(pv, pv + cart + fav + buy) as pv_share,
    try_divide(cart, pv + cart + fav + buy) as cart_share,
    try_divide(fav, pv + cart + fav + buy) as fav_share,
    try_divide(buy, pv + cart + fav + buy) as buy_share
from per_ad
