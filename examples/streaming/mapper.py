"""Prints `keyword <tab> 1` for each line of a Sogou query log. The argument is its encoding."""

import sys

sys.stdin.reconfigure(encoding=sys.argv[1] if sys.argv[1:] else "utf-8", errors="replace")

for line in sys.stdin:
    fields = line.split("\t")
    if len(fields) < 5:
        continue
    # The 2008 form has five fields, and brackets round the keyword.
    keyword = fields[2][1:-1] if len(fields) == 5 else fields[2]
    print(keyword, 1, sep="\t")
