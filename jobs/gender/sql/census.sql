-- One row for each declared gender, and one for the users who have none.
select
    gender,
    count(*) as users,
    count_if(actions > 0) as active,
    cast(coalesce(sum(film_count), 0) as bigint) as films,
    count_if(actions >= ${fewest_actions}) as trainable
from gender_users
group by gender
