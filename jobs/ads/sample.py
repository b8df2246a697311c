"""A synthetic folder with the Taobao data's headers, proportions, gaps, repeats and stray IDs."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
from pyarrow import csv

HEADERS = {
    "raw_sample": "user,time_stamp,adgroup_id,pid,nonclk,clk",
    "ad_feature": "adgroup_id,cate_id,campaign_id,customer,brand,price",
    "user_profile": "userid,cms_segid,cms_group_id,final_gender_code,age_level,pvalue_level,"
    "shopping_level,occupation,new_user_class_level ",
    "behavior_log": "user,time_stamp,btag,cate,brand",
}
FIRST_SECOND = 1_494_000_000  # 2017-05-06, midnight in Shanghai
BUSY_HOURS = np.array([3, 2, 1, 1, 1, 1, 2, 3, 4, 5, 6, 5, 5, 6, 6, 6, 5, 5, 5, 6, 7, 9, 8, 5])
PLACEMENTS = pa.array(["430548_1007", "430539_1007"])
BTAGS = pa.array(["pv", "cart", "fav", "buy"])
ROWS_AT_ONCE = 1_000_000
Columns = list[np.ndarray | pa.Array]


def write_sample(folder: Path, rows: int) -> None:
    """`rows` impressions, and as many rows of behaviour."""
    rng = np.random.default_rng(2017)
    users, ads = max(50, rows // 23), max(30, rows // 31)
    _write(folder, "user_profile", [_listed(rng, _profiles(rng, users), share=0.93)])
    _write(folder, "ad_feature", [_listed(rng, _ads(rng, ads), share=0.99)], missing="NULL")
    _write(folder, "raw_sample", (_impressions(rng, n, users, ads) for n in _batches(rows)))
    _write(folder, "behavior_log", (_actions(rng, n, users) for n in _batches(rows)))


def _profiles(rng: np.random.Generator, count: int) -> Columns:
    gender = rng.choice([1, 2], count, p=[0.36, 0.64])
    age = rng.choice(range(1, 7), count, p=[0.06, 0.18, 0.29, 0.25, 0.2, 0.02])
    group = age + 6 * (gender == 1)
    segment = np.where(rng.random(count) < 0.5, 0, 8 * group - rng.integers(8, size=count))
    shopping = rng.choice([1, 2, 3], count, p=[0.07, 0.14, 0.79])
    spending = (0.2 * age + 0.3 * shopping + rng.normal(0, 0.5, count)).round().clip(1, 3)
    student = rng.random(count) < 0.3 / age**1.5
    city = rng.choice([1, 2, 3, 4], count, p=[0.11, 0.45, 0.24, 0.2])
    return [
        *(np.arange(count) + 1, segment, group, gender, age),
        _with_gaps(rng, spending.astype(int), 0.54),
        *(shopping, student.astype(int), _with_gaps(rng, city, 0.32)),
    ]


def _ads(rng: np.random.Generator, count: int) -> Columns:
    ids = [_skewed(rng, count, max(5, count // fewer)) for fewer in (125, 2, 3, 8)]
    price = rng.lognormal(4.8, 1.2, count).round(1)
    return [np.arange(count) + 1, *ids[:3], _with_gaps(rng, ids[3], 0.29), price]


def _impressions(rng: np.random.Generator, count: int, users: int, ads: int) -> Columns:
    user, ad, seconds = _skewed(rng, count, users), _skewed(rng, count, ads), _seconds(rng, count)
    placement = (rng.random(count) < 0.38).astype(int)
    appeal = (0.6 + ad % 9 / 10) * (1 + placement / 10) * (0.9 + seconds // 3600 % 24 / 150)
    clicked = (rng.random(count) < 0.05 * appeal).astype(int)
    return [user, seconds, ad, PLACEMENTS.take(placement), 1 - clicked, clicked]


def _actions(rng: np.random.Generator, count: int, users: int) -> Columns:
    btag = BTAGS.take(rng.choice(4, count, p=[0.952, 0.022, 0.013, 0.013]))
    cate, brand = _skewed(rng, count, 12_000), _skewed(rng, count, 460_000)
    return [_skewed(rng, count, users), _seconds(rng, count), btag, cate, brand]


def _seconds(rng: np.random.Generator, count: int) -> np.ndarray:
    hour = 24 * rng.integers(8, size=count) + rng.choice(24, count, p=BUSY_HOURS / BUSY_HOURS.sum())
    return np.asarray(FIRST_SECOND + 3600 * hour + rng.integers(3600, size=count))


def _skewed(rng: np.random.Generator, count: int, most: int) -> np.ndarray:
    """IDs from 1 to `most`, of which a few are common. The prime scatters those."""
    return np.asarray((most * rng.random(count) ** 2).astype(int) * 1_000_003 % most + 1)


def _with_gaps(rng: np.random.Generator, values: np.ndarray, share: float) -> pa.Array:
    return pa.array(values, mask=rng.random(len(values)) < share)


def _listed(rng: np.random.Generator, columns: Columns, share: float) -> Columns:
    """That share of the rows in any order, and one in a hundred of them twice."""
    kept = rng.permutation(len(columns[0]))[: int(len(columns[0]) * share)]
    order = rng.permutation(np.concatenate([kept, kept[::100]]))
    return [column.take(order) for column in columns]


def _batches(rows: int) -> Iterator[int]:
    return (min(ROWS_AT_ONCE, rows - start) for start in range(0, rows, ROWS_AT_ONCE))


def _write(folder: Path, name: str, batches: Iterable[Columns], missing: str = "") -> None:
    options = csv.WriteOptions(include_header=False, quoting_style="none")
    with (folder / f"{name}.csv").open("wb") as file:
        file.write(f"{HEADERS[name]}\n".encode())
        for columns in batches:
            table = pa.table(columns, names=HEADERS[name].split(","))
            text = [
                c.cast(pa.string()).fill_null(missing) if c.null_count else c for c in table.columns
            ]
            csv.write_csv(pa.table(text, names=table.column_names), file, options)
