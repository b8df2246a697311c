-- One row for each user. A tag whose value is not known is left out.
select
    user_id,
    concat_ws(chr(2), 'age' || chr(3) || cast(age as string), 'gender' || chr(3) || gender) as tags
from (
    select *, row_number() over (partition by user_id order by row_order desc) as newness
    from recsys_users
) as users
where newness = 1
