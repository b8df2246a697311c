"""Writes the catalogue. Needs Java 17 and Maven, and keeps the jars in the folder that it is given."""

import sys
from pathlib import Path

from cluster.check.catalogue import GENERATED, Key
from cluster.check.generate.facts import facts
from cluster.check.generate.merge import catalogue
from cluster.check.generate.releases import RELEASES

if len(sys.argv) != 2:
    sys.exit("usage: python -m cluster.check.generate FOLDER_FOR_JARS")
keys = catalogue([(release, facts(release, Path(sys.argv[1]).resolve())) for release in RELEASES])
lines = ["\t".join(Key.__dataclass_fields__), *(key.row() for key in keys)]
GENERATED.write_text("\n".join(lines) + "\n", encoding="utf-8")
print(f"{len(keys):,} keys in {GENERATED}")
