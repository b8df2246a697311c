"""MySQL's accounts, and the files that hand their passwords to the services."""

from cluster.plan import Plan

ACCOUNTS = ("root", "metastore", "results", "reader")

GRANTS = {
    "metastore": "all on metastore.*",
    "results": "all on results.*",
    "reader": "select on results.*",
}


def secret_files(plan: Plan, passwords: dict[str, str]) -> dict[str, str]:
    """Each file that a service lists under `secrets`. Passwords are hex, so they need no quoting."""
    statements = [
        "create database if not exists metastore",
        "create database if not exists results collate utf8mb4_0900_bin",
        f"alter user root@localhost identified by '{passwords['root']}'",
    ]
    for account, grant in GRANTS.items():
        statements += [
            f"create user if not exists {account}",
            f"alter user {account} identified by '{passwords[account]}'",
            f"grant {grant} to {account}",
        ]
    return {f"{account}-password": passwords[account] for account in GRANTS} | {
        "accounts.sql": "".join(f"{statement};\n" for statement in statements),
        "results.cnf": (
            f"[mysql]\nhost={plan.host('mysql')}\nport={plan.spec.ports.mysql}\nuser=results\n"
            f"password={passwords['results']}\ndatabase=results\ndefault-character-set=utf8mb4\n"
        ),
    }
