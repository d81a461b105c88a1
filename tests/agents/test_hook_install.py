"""`install --hooks` and `uninstall`, under a scratch home with invented files."""

import json
import random
import shutil
import subprocess

import pytest

from erstwhile.frontends.install import json_text
from erstwhile.frontends.install.config_files import ConfigFile
from erstwhile.frontends.install.entries import claude_code_settings, client_named
from erstwhile.operations.importing import queue
from test_install import configured, home, only_gained  # noqa: F401

OTHERS = """{
\t"model": "big",
\t"hooks": {
\t\t"Stop": [
\t\t\t{"hooks": [{"type": "command", "command": "erstwhile hook Stop --vault /n && say done"}]}
\t\t],
\t\t"SessionStart": [
\t\t\t{"matcher": "startup", "hooks": [{"type": "prompt", "prompt": "erstwhile hook"}, {"command": "other hook Stop"}]}
\t\t],
\t\t"PreToolUse": []
\t},
\t"limit": 1.50
}
"""


def settings(content=None):
    file = claude_code_settings()
    if content is not None:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode())
    return file


def commands():
    events = json.loads(settings().read_bytes()).get("hooks", {})
    return {event: [hook["command"] for group in groups for hook in group["hooks"]] for event, groups in events.items()}


@pytest.mark.parametrize("before", [OTHERS, OTHERS.replace("\n", "\r\n"), "{}", '{\n  "a": 1 // mine\n}\n'])
def test_uninstall_gives_back_the_same_bytes(before, cli):
    file = settings(before)
    assert "would be added" in cli("install", "claude-code", "--hooks", "--dry-run")
    assert file.read_bytes() == before.encode()
    assert list(cli("install", "claude-code", "--hooks", "--json")["hooks"]["commands"]) == [
        "SessionStart",
        "Stop",
        "PreCompact",
    ]
    assert only_gained(before.encode(), after := file.read_bytes())
    assert "these hooks already" in cli("install", "claude-code", "--hooks")
    assert "would be removed" in cli("uninstall", "claude-code", "--hooks", "--dry-run")
    assert file.read_bytes() == after
    assert cli("uninstall", "claude-code", "--hooks", "--json")["hooks"]["status"] == "removed"
    assert file.read_bytes() == before.encode()
    assert "no such hooks" in cli("uninstall", "claude-code", "--hooks")
    assert "erstwhile" in json.loads(client_named("claude-code").file.read_bytes())["mcpServers"]


def test_a_hook_that_the_user_put_beside_ours_stays_and_so_does_another_vaults(cli):
    cli("install", "claude-code", "--hooks")
    cli("install", "claude-code", "--hooks", "--name", "work", "--read-only")
    edited = json.loads(settings().read_bytes())
    edited["hooks"]["Stop"][0]["hooks"].append({"type": "command", "command": "say done"})
    settings(json.dumps(edited))
    cli("uninstall", "claude-code")
    left = commands()
    assert (set(left), left["Stop"], len(left["SessionStart"])) == ({"SessionStart", "Stop"}, ["say done"], 1)
    assert "--name work" in left["SessionStart"][0]
    assert list(json.loads(client_named("claude-code").file.read_bytes())["mcpServers"]) == ["work"]


def test_hooks_follow_their_server_to_a_narrower_scope_and_keep_the_users_timeout(cli):
    cli("install", "claude-code", "--hooks")
    settings(settings().read_text().replace('"timeout": 15', '"timeout": 99'))
    cli("install", "claude-code", "--replace", "--scope", "work", "--read-only")
    assert [(event, "--scope work" in command) for event, (command,) in commands().items()] == [("SessionStart", True)]
    assert '"timeout": 99' in settings().read_text()


@pytest.mark.parametrize("content", ["{", "[]", '{"hooks": []}', '{"hooks": {"Stop": {}}}'])
def test_settings_that_cannot_take_hooks_leave_both_files_alone(content, cli):
    settings(content)
    assert "settings.json" in cli("install", "claude-code", "--hooks", code=2)
    assert (settings().read_text(), client_named("claude-code").file.exists()) == (content, False)
    assert "only for claude-code" in cli("install", "cursor", "--hooks", code=2)


@pytest.mark.parametrize(
    ("client", "before"),
    [
        ("gemini", '{\n  // mine\n  "mcpServers": {\n    "other": {"command": "x"}\n  }\n}\n'),
        ("codex", '# mine\nmodel = "big"\n\n[mcp_servers.other]\ncommand = "x"\n'),
        ("codex", 'model = "big"\n'),
    ],
)
def test_uninstall_removes_only_its_own_server(client, before, cli):
    file = configured(client, before)
    cli("install", client)
    assert cli("uninstall", client, "--json")["status"] == "removed"
    assert file.read_text().rstrip() == before.rstrip()
    assert "no server" in cli("uninstall", client)
    assert "other" not in before or "not Erstwhile's" in cli("uninstall", client, "--name", "other", code=2)


def test_any_member_can_be_removed_from_json_with_comments(tmp_path):
    chance = random.Random(1)
    for _ in range(300):
        gaps = iter(chance.choices(["", " ", "\n", " // a, ]\n", " /* b, */ "], k=20))
        items = [f"{next(gaps)}{value}{next(gaps)}" for value in ('"x,"', "[1]", '{"y": 2}')[: chance.randint(1, 3)]]
        text = f'{{"list": [{",".join(items)}{chance.choice(["", ","])}{next(gaps)}]}}'
        (file := tmp_path / "settings.json").write_text(text)
        config, place = ConfigFile(file), chance.randrange(len(items))
        config.remove(["list", place])  # which raises unless just that went
        assert len(config.table(())["list"]) == len(items) - 1
        assert json_text.without(text, ["list", place]).count("/") == text.count("/")


@pytest.mark.skipif(not shutil.which("sh"), reason="Claude Code runs hooks with a POSIX shell")
def test_the_installed_command_runs_in_a_shell_whatever_the_vault_is_called(cli, tmp_path):
    (vault := tmp_path / "Ana's $HOME `notes` é").mkdir()
    (transcript := tmp_path / "session.jsonl").touch()
    cli("install", "claude-code", "--hooks", "--vault", vault)
    sent = json.dumps({"transcript_path": str(transcript)})
    done = subprocess.run(["sh", "-c", commands()["Stop"][0]], input=sent, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert [queued.transcript for queued in queue.waiting(vault)] == [transcript]


def test_doctor_tells_of_hooks_that_cannot_run(cli):
    def checked():
        checks = cli("doctor", "--json", code=1)["checks"]  # there is no store
        return [(check["ok"], check["message"]) for check in checks if check["name"] == "hooks"]

    assert checked() == []
    cli("install", "claude-code", "--hooks")
    assert checked() == [(True, f"SessionStart, Stop, PreCompact, in {settings()}")]
    working = settings().read_text()
    settings(json.dumps(json.loads(working) | {"disableAllHooks": True}))
    assert [(ok, "disableAllHooks" in message) for ok, message in checked()] == [(False, True)]
    program = commands()["Stop"][0].partition(" hook ")[0]
    settings(working.replace(json.dumps(program)[1:-1], "/gone/erstwhile"))
    assert checked() == [(False, "They run /gone/erstwhile, which is not there.")]
    cli("install", "claude-code", "--hooks")
    assert settings().read_text() == working
