web:
  about: The results page
  command: [web-server]
  user: hadoopbox-web
  resident: 120
  reads: [web.env]
  secrets: [reader-password]
  pages: {web: Results}
  runs_app: true
