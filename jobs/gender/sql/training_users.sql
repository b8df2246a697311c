-- One row for each user to train on. Ordering by hash makes the sample fair and repeatable.
select *
from gender_users
where gender in ('M', 'F') and actions >= ${fewest_actions}
order by user_hash
limit ${most_users}
