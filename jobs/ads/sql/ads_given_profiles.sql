-- One row for each user with a profile: the first that has their ID.
select *
from ads_profile_rows
where row_order in (select min(row_order) from ads_profile_rows group by user_id)
