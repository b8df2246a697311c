web:
  about: The results page
  command: [web-server]
  user: web
  reads: [web.env]
  secrets: [reader-password]
  pages: {web: Results}
  runs_app: true
