mysql:
  about: The metastore's tables and the jobs' results
  command: [mysql-server]
  user: mysql
  reads: [mysqld.cnf]
  secrets: [accounts.sql]
  ports: [mysql]
  keeps_data: true
