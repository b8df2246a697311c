-- One row for each distinct profile. A fifth of the users, by hash, are held out to test filling.
select
    cms_segid, cms_group_id, final_gender_code, age_level, pvalue_level, shopping_level, occupation,
    new_user_class_level,
    md5(user_id) < '33' as held_out,
    count(*) as users
from ads_given_profiles
group by 1, 2, 3, 4, 5, 6, 7, 8, 9
limit ${most}
