"""Serves the app with gunicorn."""

from flask import Flask
from gunicorn.app.base import BaseApplication

SETTINGS = {
    # Requests mostly wait for the database, and one process keeps the container small.
    "workers": 1,
    "threads": 8,
    "graceful_timeout": 2,
    "loglevel": "warning",
    # By default it is one path in the user's home, which two dashboards would fight over.
    "control_socket_disable": True,
}


def serve(app: Flask, bind: str) -> None:
    """Runs until the process is signalled."""

    class Server(BaseApplication):  # type: ignore[misc]
        def load_config(self) -> None:
            for name, value in (SETTINGS | {"bind": bind}).items():
                self.cfg.set(name, value)

        def load(self) -> Flask:
            return app

    Server().run()
