-- One row.
select
    coalesce(sum(searches * users), 0) as searches,
    coalesce(sum(users), 0) as users,
    (select count(*) from keyword_counts) as keywords
from user_counts
