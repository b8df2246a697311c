-- One row: the sizes of the tables, and how many ratings are of a known film and by a known user.
select
    count(*) as ratings,
    count(films.movie_id) as of_known_films,
    count(users.user_id) as by_known_users,
    (select count(distinct user_id) from recsys_users) as users,
    (select count(distinct movie_id) from recsys_films) as films
from recsys_ratings as ratings
left join (select distinct movie_id from recsys_films) as films on ratings.movie_id = films.movie_id
left join (select distinct user_id from recsys_users) as users on ratings.user_id = users.user_id
