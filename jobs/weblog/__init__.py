"""Access logs to traffic figures by day. docs/weblog.md defines each one."""
