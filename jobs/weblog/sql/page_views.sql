-- One row per page view. It is an entry if it starts a visit, and a bounce if it also ends it.
with neighbours as (
    select
        day,
        site,
        client,
        path,
        section,
        referrer_host,
        browser,
        epoch_ms - (lag(epoch_ms) over visitor) as ms_since_last,
        (lead(epoch_ms) over visitor) - epoch_ms as ms_until_next
    from classified
    where kind = 'page view'
    window visitor as (
        partition by day, site, client, agent
        order by epoch_ms, line_number, path, section, referrer_host
    )
),

edges as (
    select
        *,
        coalesce(ms_since_last > 30 * 60 * 1000, true) as is_entry,
        coalesce(ms_until_next > 30 * 60 * 1000, true) as is_exit
    from neighbours
)

select *, is_entry and is_exit as is_bounce
from edges
