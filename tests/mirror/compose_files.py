"""Reads `docker/` as Docker would, with conda-forge's docker-compose, and runs a service as a plain process."""

import asyncio
import json
import os
import re
import shlex
import subprocess
import sys
from functools import cache
from pathlib import Path

import rattler

from erstwhile.core.settings.environment import cache_folder

FOLDER = Path(__file__).parents[2] / "docker"


def configure(vault, file):
    return subprocess.run([sys.executable, FOLDER / "configure.py", vault, "--file", file], capture_output=True)


def config(env_file, *profiles):
    """`docker compose config`, which needs no engine. No variable of the caller's reaches it."""
    command = [_compose(), "--file", FOLDER / "compose.yaml", "--env-file", env_file]
    command += [word for profile in profiles for word in ("--profile", profile)]
    home = {"HOME": str(env_file.parent)}
    return subprocess.run([*command, "config", "--format", "json"], env=home, capture_output=True, text=True)


def services(env_file, *profiles):
    done = config(env_file, *profiles)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout.replace("$$", "$"))["services"]


def image():
    """The instructions of the Dockerfile's last stage."""
    stage = (FOLDER / "Dockerfile").read_text("utf-8").replace("\\\n", " ").rpartition("\nFROM ")[2]
    return dict(re.findall(r"^([A-Z]+) (.*)", stage, re.MULTILINE))


class Container:
    """A service's command and variables, with the image's, and this machine's folders and addresses in them."""

    def __init__(self, service, scratch, replaced):
        self.service = service
        mounts = {m["target"]: str(scratch / m["source"]) for m in service["volumes"]}  # a bind's source is absolute
        for folder in mounts.values():
            os.makedirs(folder, exist_ok=True)
        self.places = mounts | replaced
        stated = dict(pair.split("=", 1) for pair in shlex.split(image()["ENV"])) | service["environment"]
        self.variables = os.environ | {name: self._here(value) for name, value in stated.items()}
        self.variables |= {"PATH": os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])}
        self.variables |= {"HOME": str(scratch)}

    def start(self, *arguments, **options):
        command = [*json.loads(image()["ENTRYPOINT"]), *(arguments or self.service["command"])]
        return subprocess.Popen(list(map(self._here, command)), env=self.variables, **options)

    def is_healthy(self):
        own = self.service.get("healthcheck")
        check = own["test"][1:] if own else json.loads(image()["HEALTHCHECK"].partition(" CMD ")[2])
        return subprocess.run(check, env=self.variables, capture_output=True).returncode == 0

    def _here(self, value):
        there = next((there for there in self.places if value == there or value.startswith(f"{there}/")), None)
        return self.places[there] + value.removeprefix(there) if there else value


@cache
def _compose():
    async def install():
        packages = rattler.VirtualPackage.detect()
        records = await rattler.solve(["conda-forge"], ["docker-compose >=5,<6"], virtual_packages=packages)
        await rattler.install(records, prefix, cache_dir=prefix.with_name("packages"), show_progress=False)

    prefix = cache_folder() / "test-neo4j/docker-compose"
    if not (prefix / "installed").exists():
        asyncio.run(install())
        (prefix / "installed").touch()
    return next(file for file in sorted(prefix.rglob("docker-compose")) if file.is_file())
