"""The analytics workloads, written once, and the two engines that run them."""

import os

# Arrow's allocator would hand each batch's memory back to the system, and fault it in again for the
# next. It reads this as it loads.
os.environ.setdefault("MIMALLOC_PURGE_DELAY", "1000")
