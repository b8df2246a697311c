"""Builds the Flask app."""

from collections.abc import Mapping, Sequence

import sqlalchemy as sa
from flask import Flask

from jobs.results import Results


def create_app(
    url: str | sa.URL, hosts: Sequence[str] = (), links: Mapping[str, str] | None = None
) -> Flask:
    app = Flask("web")
    # A page elsewhere could otherwise read this one by pointing its own name at 127.0.0.1.
    app.config["TRUSTED_HOSTS"] = ["localhost", "127.0.0.1", *hosts]
    app.config["LINKS"] = dict(links or {})
    app.extensions["results"] = Results(url)

    @app.get("/healthz")
    def healthz() -> dict[str, str]:
        return {"status": "ok"}

    return app
