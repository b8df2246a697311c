"""The analytics workloads, written once, and the two engines that run them."""
