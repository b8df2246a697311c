-- One row per number of searches, with how many users made that many.
select searches, users
from user_counts
