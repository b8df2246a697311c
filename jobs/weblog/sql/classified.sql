-- One row per request, with its kind: a page view, or the first reason why it is not one.
select
    *,
    case
        when is_excluded then 'excluded'
        when bot is not null and not ${keep_bots} then 'bot'
        when method <> 'GET' then 'other method'
        when status not between 200 and 299 and status <> 304 then 'other status'
        when extension in (
            'css', 'js', 'mjs', 'map', 'png', 'jpg', 'jpeg', 'gif', 'svg', 'ico', 'webp', 'avif',
            'bmp', 'xbm', 'woff', 'woff2', 'ttf', 'eot', 'otf', 'swf', 'mp3', 'mp4', 'webm'
        ) then 'asset'
        else 'page view'
    end as kind
from weblog_requests
