-- One row for each user and rank.
select picks.user_id, picks.rank, picks.item_id, items.description as title, picks.score, ${ds} as ds
from recsys_picks as picks
left join (select item_id, description from movielens_item_meta where ds = ${ds}) as items
    on picks.item_id = items.item_id
