-- One row for each film.
select movie_id, title, genres
from (
    select *, row_number() over (partition by movie_id order by row_order desc) as age
    from gender_films
) as films
where age = 1
