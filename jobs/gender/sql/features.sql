-- One row for each of chosen_users, with the films that they watched and each genre's share.
with watched as (
    select user_id, movie_id, avg(rating) as rating
    from gender_actions
    left semi join chosen_users using (user_id)
    where movie_id is not null
    group by user_id, movie_id
),

film_lists as (
    select user_id, collect_list(named_struct('movie_id', movie_id, 'rating', rating)) as films
    from watched
    group by user_id
),

genre_counts as (
    select watched.user_id, film_genres.genre, count(*) as films
    from watched
    inner join (
        select movie_id, explode(split(genres, '[|]')) as genre from latest_films
    ) as film_genres on watched.movie_id = film_genres.movie_id
    where film_genres.genre != ''
    group by watched.user_id, film_genres.genre
),

genre_lists as (
    select user_id, collect_list(named_struct('genre', genre, 'films', films)) as genres
    from genre_counts
    group by user_id
)

select chosen_users.*, film_lists.films, genre_lists.genres
from chosen_users
left join film_lists on chosen_users.user_id = film_lists.user_id
left join genre_lists on chosen_users.user_id = genre_lists.user_id
