-- One row for each film.
select movie_id as item_id, concat_ws('|| ', 'Title:' || title, 'IMDB Url:' || url) as item_info
from distinct_films
