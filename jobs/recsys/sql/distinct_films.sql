-- One row for each film: the last that names it.
select movie_id, title, url, genres
from (
    select *, row_number() over (partition by movie_id order by row_order desc) as newness
    from recsys_films
) as films
where newness = 1
