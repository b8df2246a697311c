"""The same work, as a competent user would do it without hadoopbox."""
