"""The one reader of environment variables. The Stop hook imports this, so it imports little."""

import os

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
    from pathlib import Path

# Each of ours, without the `ERSTWHILE_` that it begins with.
_GROUPS = {
    "places": "VAULT DB DATA CACHE CONFIG",
    "indexing": "IGNORE DATE_ORDER MODEL OFFLINE",
    "search": "SEARCH_METHOD EMBEDDING_MODEL RERANKER",
    "hooks": "HOOKS",
    "HTTP server": "HOST PORT TOKEN ALLOWED_HOSTS ALLOWED_ORIGINS",
    "LLM": "LLM_PROVIDER LLM_URL LLM_MODEL LLM_API_KEY LLM_TIMEOUT LLM_MAX_OUTPUT_TOKENS LLM_EXCLUDE",
    "LLM's costs": "LLM_INPUT_PRICE LLM_OUTPUT_PRICE LLM_CAP",
    "mirror": "NEO4J_URL NEO4J_USER NEO4J_PASSWORD NEO4J_DATABASE NEO4J_GROUP NEO4J_TIMEOUT",
}
OWN_VARIABLES = frozenset(f"ERSTWHILE_{name}" for names in _GROUPS.values() for name in names.split())
_OF_OTHER_PROGRAMS = frozenset(
    (
        *("GIT_CONFIG_GLOBAL", "GIT_INDEX_FILE"),
        *("CLAUDE_CONFIG_DIR", "CLAUDE_PROJECT_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"),
        *("OPENAI_API_KEY", "ANTHROPIC_API_KEY"),
        *("XDG_CONFIG_HOME", "APPDATA", "LOCALAPPDATA", "COLUMNS", "PYTHONIOENCODING"),
    )
)


def variable(name: str) -> str:
    """The text of a variable that is listed above, or "" if it is unset."""
    assert name in OWN_VARIABLES or name in _OF_OTHER_PROGRAMS, f"{name} is not listed"
    return os.environ.get(name, "")


def items_in(name: str) -> tuple[str, ...]:
    """The items of a variable that holds a list with commas."""
    return tuple(item.strip() for item in variable(name).split(",") if item.strip())


def switch(name: str, default: bool) -> bool:
    """A variable that turns something on or off. Any text but 0, false, no and off means on."""
    text = variable(name).lower()
    return text not in ("0", "false", "no", "off") if text else default


def data_folder() -> "Path":
    """The user's folder for backups, tokens and the hooks' files. It lies outside every vault."""
    from pathlib import Path

    from platformdirs import user_data_path

    chosen = variable("ERSTWHILE_DATA")
    return Path(os.path.expanduser(chosen)).absolute() if chosen else user_data_path("erstwhile", appauthor=False)


def cache_folder() -> "Path":
    """The user's folder for downloaded models."""
    from pathlib import Path

    from platformdirs import user_cache_path

    return Path(variable("ERSTWHILE_CACHE") or user_cache_path("erstwhile", appauthor=False))


def config_file() -> "Path":
    """The user's own settings file, which names the LLM and the folders to import."""
    from pathlib import Path

    from platformdirs import user_config_path

    if chosen := variable("ERSTWHILE_CONFIG"):
        return Path(os.path.expanduser(chosen))
    return user_config_path("erstwhile", appauthor=False) / "config.toml"
