-- One row for each user with a profile, with spending and city level filled in and marked.
select
    given.user_id,
    given.cms_segid,
    given.cms_group_id,
    given.final_gender_code,
    given.age_level,
    coalesce(given.pvalue_level, guesses.pvalue_level) as pvalue_level,
    given.shopping_level,
    given.occupation,
    coalesce(given.new_user_class_level, ${city_mode}) as new_user_class_level,
    given.pvalue_level is null and guesses.pvalue_level is not null as pvalue_level_filled,
    given.new_user_class_level is null and ${city_mode} is not null as new_user_class_level_filled
from ads_given_profiles as given
left join ads_guesses as guesses
    on given.cms_segid <=> guesses.cms_segid
    and given.cms_group_id <=> guesses.cms_group_id
    and given.final_gender_code <=> guesses.final_gender_code
    and given.age_level <=> guesses.age_level
    and given.shopping_level <=> guesses.shopping_level
    and given.occupation <=> guesses.occupation
    and given.new_user_class_level <=> guesses.new_user_class_level
