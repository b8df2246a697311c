-- One row for each user who has a profile or an action.
with profiles as (
    select
        user_id,
        gender,
        row_number() over (partition by user_id order by dt desc nulls last, row_order desc) as age
    from gender_profiles
),

activity as (
    select
        user_id,
        count(*) as actions,
        count_if(action = 'click') as clicks,
        count_if(action = 'rate') as ratings,
        count_if(action = 'favorite') as favorites,
        count_if(action = 'search') as searches,
        count(distinct movie_id) as film_count,
        avg(rating) as mean_rating,
        max(seconds) as last_seconds
    from gender_actions
    group by user_id
),

devices as (
    select
        user_id,
        device,
        row_number() over (partition by user_id order by count(*) desc, device) as place
    from gender_actions
    where device is not null
    group by user_id, device
)

select
    user_id,
    md5(user_id) as user_hash,
    gender,
    coalesce(actions, 0) as actions,
    clicks,
    ratings,
    favorites,
    searches,
    film_count,
    mean_rating,
    last_seconds,
    device
from (select user_id, gender from profiles where age = 1) as latest
full join activity using (user_id)
left join (select user_id, device from devices where place = 1) as main using (user_id)
