"""The command line."""


def main() -> None:
    from erstwhile.cli import app

    app.main()
