-- One row for each rating.
select
    user_id,
    movie_id as item_id,
    'grade' as bhv_type,
    rating as bhv_amt,
    1.0 as bhv_cnt,
    cast(convert_timezone('UTC', ${zone}, cast(timestamp_seconds(`timestamp`) as timestamp_ntz)) as string)
        as bhv_datetime,
    null as content,
    null as media_type,
    null as pos_type,
    null as `position`,
    null as env,
    null as trace_id
from recsys_ratings
