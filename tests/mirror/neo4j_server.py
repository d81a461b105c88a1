"""Resolves Neo4j Community's jars with Maven, and serves Bolt on loopback from a scratch folder."""

import os
import secrets
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from hashlib import blake2b
from pathlib import Path

import neo4j

from erstwhile.core.settings.environment import cache_folder

_POM = Path(__file__).with_name("pom.xml")
_START_SECONDS = 180
_SETTINGS = """
server.default_listen_address=127.0.0.1
server.default_advertised_address=127.0.0.1
server.bolt.listen_address=127.0.0.1:{port}
server.bolt.advertised_address=127.0.0.1:{port}
server.http.enabled=false
server.memory.pagecache.size=512m
db.tx_log.preallocate=false
dbms.usage_report.enabled=false
client.allow_telemetry=false
dbms.security.auth_max_failed_attempts=0
"""
# For a short life: no optimising compiler, no checking of the jars, and no planning again as each test's graph grows.
_SHORT_LIVED = (
    "-XX:TieredStopAtLevel=1",
    "-XX:+UnlockDiagnosticVMOptions",
    "-XX:-BytecodeVerificationRemote",
    "-Xms600m",
)
_FEW_PLANS = {"dbms.cypher.min_replan_interval": "1h"}


class Server:
    """One that is started here, and so may be killed."""

    user = "neo4j"

    def __init__(self, home, is_for_tests=True):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        self.home, self.url, self.password = home, f"bolt://127.0.0.1:{port}", secrets.token_hex(12)
        self.java_options, self.process = _SHORT_LIVED if is_for_tests else (), None
        (home / "conf").mkdir(parents=True)
        further = "".join(f"{name}={value}\n" for name, value in (_FEW_PLANS if is_for_tests else {}).items())
        (home / "conf/neo4j.conf").write_text(_SETTINGS.format(port=port) + further, "utf-8")

    def __enter__(self):
        self.start("neo4j")
        try:
            with neo4j.GraphDatabase.driver(self.url, auth=(self.user, "neo4j")) as driver:
                change = "ALTER CURRENT USER SET PASSWORD FROM 'neo4j' TO $password"
                driver.execute_query(change, password=self.password, database_="system")
        except BaseException:
            self.kill()
            raise
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self, password=None):
        command = [_program("java"), "-Xmx1500m", "-XX:+UseSerialGC", *self.java_options, "-cp", _classpath()]
        command += ["org.neo4j.server.CommunityEntryPoint", "--home-dir", self.home, "--config-dir", self.home / "conf"]
        log = self.home / "output.log"
        with log.open("ab") as output:
            self.process = subprocess.Popen(command, stdout=output, stderr=output)
        deadline = time.monotonic() + _START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with (
                suppress(neo4j.exceptions.DriverError, neo4j.exceptions.TransientError),
                neo4j.GraphDatabase.driver(self.url, auth=(self.user, password or self.password)) as driver,
            ):
                driver.verify_authentication()
                return
            time.sleep(0.3)
        self.kill()
        raise RuntimeError(f"Neo4j did not start:\n{log.read_text('utf-8', 'replace')[-3000:]}")

    def kill(self):
        self.process.kill()
        self.process.wait()


def _classpath():
    listing = cache_folder() / "test-neo4j" / f"classpath-{blake2b(_POM.read_bytes(), digest_size=6).hexdigest()}"
    if not (listing.exists() and all(map(os.path.exists, listing.read_text("utf-8").split(os.pathsep)))):
        listing.parent.mkdir(parents=True, exist_ok=True)
        goal = ["dependency:build-classpath", f"-Dmdep.outputFile={listing}"]
        subprocess.run([_program("mvn"), "--batch-mode", "--quiet", "--file", _POM, *goal], check=True)
    return listing.read_text("utf-8")


def _program(name):
    if not (found := shutil.which(name)):
        raise RuntimeError(f"`{name}` is not on the PATH. Install Java 17 and Maven, or set TEST_NEO4J_URL.")
    return found
