"""What a request can be refused with."""


class Problem(Exception):
    """`code` is for programs, the message for people, and `details` join both in the JSON."""

    def __init__(self, status: int, code: str, message: str, **details: str) -> None:
        super().__init__(message)
        self.status = status
        self.body = {"error": code, "message": message, **details}


class BadParameter(Problem):
    def __init__(self, name: str, reason: str) -> None:
        super().__init__(400, "bad_parameter", f"Parameter `{name}`: {reason}.", parameter=name)
