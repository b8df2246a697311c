-- One row per hour, site, kind of request, status and bot.
select
    day,
    site,
    hour,
    kind,
    status,
    bot,
    count(*) as requests,
    count_if(is_signup and method = 'POST' and status < 400) as registrations,
    count_if(is_signup and kind = 'page view') as signup_views,
    coalesce(sum(bytes_sent), 0) as bytes_sent
from classified
group by day, site, hour, kind, status, bot
