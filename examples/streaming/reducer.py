"""Adds up each keyword's counts, and prints the ten greatest. The job must have one reducer."""

import heapq
import sys
from itertools import groupby

# Hadoop has sorted the lines, so those of one keyword are together.
pairs = (line.rstrip("\n").split("\t") for line in sys.stdin)
totals = (
    (keyword, sum(int(count) for _, count in group))
    for keyword, group in groupby(pairs, key=lambda pair: pair[0])
)
for keyword, searches in heapq.nsmallest(10, totals, key=lambda total: (-total[1], total[0])):
    print(keyword, searches, sep="\t")
