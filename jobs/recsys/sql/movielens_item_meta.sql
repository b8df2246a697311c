-- One row for each film.
select
    movie_id as item_id,
    null as category,
    nullif(replace(genres, '|', chr(2)), '') as keywords,
    title as description,
    null as properties,
    null as bizinfo
from distinct_films
