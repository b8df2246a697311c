-- One row.
select
    (select count(*) from search_queries) as searches,
    (select count(distinct user_id) from search_queries) as users,
    (select count(distinct keyword) from search_queries) as keywords
