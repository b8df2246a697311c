-- One row for each user to score, within a range of hashes.
select *
from gender_users
where gender is null and actions > 0 and user_hash >= ${low} and user_hash < ${high}
