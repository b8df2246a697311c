-- One row per day, site and bot.
select day, site, bot, sum(requests) as requests
from traffic
where kind = 'bot'
group by day, site, bot
