-- One row per day, site and outside host that sent page views.
with referred as (
    select day, site, referrer_host, count(*) as page_views
    from page_views
    where referrer_host is not null
    group by day, site, referrer_host
),

-- Most logs do not name their site. Its own pages are the ones that ask for its styles and scripts.
embedders as (
    select
        day,
        embedder,
        row_number() over (partition by day order by sum(requests) desc, embedder) as place
    from traffic
    where embedder is not null
    group by day, embedder
),

hosts as (
    select
        referred.*,
        regexp_replace(referred.referrer_host, '^www[.]', '') as host,
        regexp_replace(
            coalesce(nullif(referred.site, '-'), embedders.embedder, '-'), '^www[.]', ''
        ) as own_host
    from referred
    left join embedders on referred.day = embedders.day and embedders.place = 1
)

select day, site, referrer_host as referrer, page_views
from hosts
where host <> own_host and host not in (${own_hosts})
