mysql:
  about: The metastore's tables and the jobs' results
  command: [mysql-server]
  user: hadoopbox-mysql
  heap: 128
  resident: 240
  reads: [mysqld.cnf]
  secrets: [accounts.sql]
  ports: [mysql]
  keeps_data: true
