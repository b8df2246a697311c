"""A synthetic day of queries in Sogou's 2011 form."""

import itertools
import random
from pathlib import Path

TOPICS = (
    *("天气预报", "火车票", "电影", "地图", "翻译", "小说", "股票行情", "快递查询", "菜谱", "音乐"),
    *("hadoop", "机票", "汽车报价", "英语词典", "足球直播", "手机", "旅游攻略", "招聘", "房价"),
)
DETAILS = ("", " 北京", " 上海", " 大全", " 下载", " 教程", " 今天", " 排行榜", " 官网", " 价格")
SCRAMBLE = 0x9E3779B97F4A7C15F39CC0605CEDC835  # spreads user numbers over 128 bits
BUSY_HOURS = (4, 2, 1, 1, 1, 1, 2, 4, 8, 11, 12, 11, 10, 11, 12, 12, 12, 11, 10, 12, 13, 13, 10, 7)


def write_sample(folder: Path, rows: int) -> None:
    rng = random.Random(2011)
    ends = [rows * share // sum(BUSY_HOURS) for share in itertools.accumulate((0, *BUSY_HOURS))]
    with (folder / "queries.tsv").open("w", encoding="utf-8") as log:
        for hour, (start, end) in enumerate(itertools.pairwise(ends)):
            for row in range(end - start):
                minute, second = divmod(3600 * row // (end - start), 60)
                user = (1 + int(rows / 3 * rng.random() ** 1.5)) * SCRAMBLE % 2**128
                result_rank = min(int(rng.paretovariate(1.1)), 10)
                site = int(rng.paretovariate(0.5)) % 20_000
                log.write(
                    f"20111230{hour:02}{minute:02}{second:02}\t{user:032x}\t{_keyword(rng, rows)}\t"
                    f"{result_rank}\t{1 + int(rng.expovariate(1.5))}\t"
                    f"http://site{site}.example.org/page/{rng.randrange(100_000)}.html\n"
                )


def _keyword(rng: random.Random, rows: int) -> str:
    """A few keywords are very common, and most are rare."""
    number = int((rows + 2) ** rng.random()) - 1
    rare, common = divmod(number, len(TOPICS) * len(DETAILS))
    detail, topic = divmod(common, len(TOPICS))
    return f"{TOPICS[topic]}{DETAILS[detail]}{f' {rare}' if rare else ''}"
