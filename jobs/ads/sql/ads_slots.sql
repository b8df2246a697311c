-- One row for each placement and quarter of an hour. Every zone's offset is whole quarters, so
-- only these few times need converting.
with quarters as (
    select time_stamp div 900 * 900 as seconds, pid, count(*) as impressions, sum(clk) as clicks
    from ads_impressions
    group by 1, 2
),

zoned as (
    select
        *,
        convert_timezone('UTC', ${zone}, cast(timestamp_seconds(seconds) as timestamp_ntz)) as moment
    from quarters
)

select
    cast(cast(moment as date) as string) as day,
    hour(moment) as hour,
    coalesce(pid, 'unknown') as placement,
    impressions,
    clicks
from zoned
