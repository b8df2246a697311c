-- One row for each user. One who has done nothing gets the share of men among training users.
with estimated as (
    select
        users.user_id,
        users.gender,
        case
            when users.gender = 'M' then 1
            when users.gender = 'F' then 0
            when users.gender is null then coalesce(scores.male_prob, ${male_share})
        end as male_prob
    from gender_users as users
    left join gender_scores as scores on users.user_id = scores.user_id
)

select
    user_id,
    case when gender is null then cast(male_prob >= ${threshold} as int) else male_prob end
        as gender_pred,
    male_prob,
    gender is not null as declared
from estimated
