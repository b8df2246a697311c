"""Moves tables between MySQL and Hive, through Spark's JDBC source. It is not a job."""
