"""Throwaway PostgreSQL, MariaDB and OpenSSH servers on loopback, for tests.

``running()`` starts them and gives the variables by which tests find them:

    DBA_TEST_POSTGRES, DBA_TEST_MYSQL   a superuser's URL, with a password
    DBA_TEST_SOCKETS                    the folder of both servers' Unix sockets
    DBA_TEST_CERTIFICATES               ca.crt, other-ca.crt, client.crt and client.key
    DBA_TEST_SSH                        the user@host:port of sshd
    DBA_TEST_SSH_KEY                    a private key that it accepts

Both databases offer TLS, with a certificate for the names localhost and db.test. Tests run in
parallel, so each makes a database of its own.
"""

import contextlib
import functools
import importlib
import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from support.processes import is_running, list_children

PASSWORD = "test-password"
START_SECONDS = 120
NOBODY = 65534

HOST_RULES = """
local all all trust
hostssl all dba_certificate 127.0.0.1/32 cert
host all all 127.0.0.1/32 scram-sha-256
"""


class NotInstalled(Exception):
    """A server's program is absent."""


def find_program(name: str) -> str:
    versions = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    folders = [*map(str, versions), os.environ["PATH"], "/usr/sbin"]
    path = shutil.which(name, path=os.pathsep.join(folders))
    if path is None:
        raise NotInstalled(name)
    return path


def find_tool_folder(name: str) -> Path:
    """Where build-aux/install-test-tools has put a conda environment or a Python venv."""
    folder = Path(os.environ.get("DBA_TEST_TOOLS", f"/var/tmp/dbagent-tests-{os.geteuid()}"), name)
    if not folder.is_dir():
        raise NotInstalled(name)
    return folder


def find_free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


def run(command: Sequence[str], folder: Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{' '.join(command)} failed:\n{done.stdout}{done.stderr}")


def unprivileged(command: Sequence[str]) -> list[str]:
    """The databases refuse to run as root."""
    drop = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    return [*drop, *command] if os.geteuid() == 0 else list(command)


def give_to_server(path: Path) -> None:
    if os.geteuid() == 0:
        os.chown(path, NOBODY, NOBODY)


def make_certificates(folder: Path) -> None:
    def make(name: str, subject: str, *options: str) -> None:
        run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
             "-nodes", "-days", "30", "-subj", f"/CN={subject}", "-keyout", f"{name}.key",
             "-out", f"{name}.crt", *options], folder)

    signed = ("-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE")
    make("ca", "Test authority")
    make("other-ca", "Another authority")
    make("server", "db.test", *signed, "-addext", "subjectAltName=DNS:localhost,DNS:db.test")
    make("client", "dba_certificate", *signed)
    give_to_server(folder / "server.key")


class Servers:
    """The processes and their scratch folder."""

    def __init__(self, folder: Path, offers_tls: bool) -> None:
        self.folder = folder
        self.offers_tls = offers_tls
        self.processes: list[tuple[subprocess.Popen[bytes], signal.Signals]] = []
        self.launched: dict[str, tuple[int, Callable[[], None]]] = {}

    def launch(self, name: str, command: Sequence[str], ready: str, stop: signal.Signals) -> None:
        """Starts a server and waits for its log to say `ready`."""
        log = self.folder / f"{name}.log"
        with log.open("wb") as output:
            process = subprocess.Popen(command, cwd=self.folder, stdin=subprocess.DEVNULL,
                                       stdout=output, stderr=output)
        self.processes.append((process, stop))
        self.launched[name] = process.pid, lambda: self.launch(name, command, ready, stop)

        deadline = time.monotonic() + START_SECONDS
        while ready not in (said := log.read_text(errors="replace")):
            if process.poll() is not None or time.monotonic() > deadline:
                raise RuntimeError(f"{name} did not start:\n{said}")
            time.sleep(0.02)

    @contextlib.contextmanager
    def killed(self, name: str) -> Iterator[None]:
        """Ends a server and its sessions as a power cut would, and starts it again afterwards."""
        pid, relaunch = self.launched[name]
        os.kill(pid, signal.SIGSTOP)
        family = [pid]
        for member in family:
            family.extend(list_children(member))
        for member in family:
            with contextlib.suppress(ProcessLookupError):
                os.kill(member, signal.SIGKILL)
        next(process for process, _ in self.processes if process.pid == pid).wait()
        while any(map(is_running, family)):
            time.sleep(0.02)
        yield
        relaunch()

    def start_postgres(self, *options: str) -> dict[str, str]:
        folder, data = self.folder, self.folder / "postgres"
        (folder / "password").write_text(PASSWORD)
        run(unprivileged([find_program("initdb"), "-D", str(data), "-U", "postgres", "-N",
                          "-E", "UTF8", "--locale=C.UTF-8", "--pwfile=password"]), folder)
        (data / "pg_hba.conf").write_text(HOST_RULES)

        port = find_free_port()
        command = [find_program("postgres"), "-D", str(data), "-h", "127.0.0.1", "-p", str(port),
                   "-k", str(folder), "-F", "--max_connections=200", "--full_page_writes=off",
                   "--timezone=UTC", "--dynamic_shared_memory_type=mmap",
                   "--shared_preload_libraries=pg_stat_statements", *options]
        if self.offers_tls:
            command += ["--ssl=on", f"--ssl_ca_file={folder}/ca.crt",
                        f"--ssl_cert_file={folder}/server.crt",
                        f"--ssl_key_file={folder}/server.key"]
        self.launch("postgres", unprivileged(command), "ready to accept", signal.SIGQUIT)
        return {"DBA_TEST_POSTGRES": f"postgres://postgres:{PASSWORD}@127.0.0.1:{port}/postgres"}

    def start_mariadb(self, instrumented: bool = True) -> dict[str, str]:
        folder = self.folder
        shared = ["--no-defaults", f"--datadir={folder}/mariadb", f"--tmpdir={folder}",
                  "--innodb-log-file-size=16M", "--innodb-flush-method=nosync",
                  "--innodb-flush-log-at-trx-commit=0", "--innodb-use-native-aio=0",
                  "--debug-no-sync", "--skip-name-resolve"]
        run(unprivileged([find_program("mariadb-install-db"), *shared, "--skip-test-db",
                          "--auth-root-authentication-method=normal"]), folder)
        (folder / "init.sql").write_text(
            f"ALTER USER root@localhost IDENTIFIED BY '{PASSWORD}';\n"
            f"ALTER USER root@'127.0.0.1' IDENTIFIED BY '{PASSWORD}';\n")

        port = find_free_port()
        command = [find_program("mariadbd"), *shared, "--bind-address=127.0.0.1", f"--port={port}",
                   f"--socket={folder}/mariadb.sock", f"--init-file={folder}/init.sql",
                   "--character-set-server=utf8mb4", f"--performance-schema={int(instrumented)}",
                   # Room for every statement of a whole run of the tests.
                   "--performance-schema-digests-size=60000"]
        if self.offers_tls:
            command += [f"--ssl-ca={folder}/ca.crt", f"--ssl-cert={folder}/server.crt",
                        f"--ssl-key={folder}/server.key"]
        self.launch("mariadb", unprivileged(command), "ready for connections", signal.SIGKILL)
        return {"DBA_TEST_MYSQL": f"mysql://root:{PASSWORD}@127.0.0.1:{port}/mysql"}

    def start_sshd(self) -> dict[str, str]:
        """It lets its own user forward ports on loopback, and nothing else."""
        folder, sshd = self.folder, find_program("sshd")
        for key in ("ssh-host", "ssh-key"):
            run([find_program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-f", key], folder)
        if os.geteuid() == 0:
            Path("/run/sshd").mkdir(exist_ok=True)

        port = find_free_port()
        options = [f"ListenAddress=127.0.0.1:{port}", f"AuthorizedKeysFile={folder}/ssh-key.pub",
                   "StrictModes=no", "AuthenticationMethods=publickey", "PidFile=none",
                   "PermitOpen=127.0.0.1:* localhost:*", "MaxSessions=0", "MaxStartups=100"]
        command = [sshd, "-D", "-e", "-f", os.devnull, "-h", f"{folder}/ssh-host",
                   *(f"-o{option}" for option in options)]
        self.launch("sshd", command, "Server listening", signal.SIGTERM)
        return {"DBA_TEST_SSH": f"{pwd.getpwuid(os.geteuid()).pw_name}@127.0.0.1:{port}",
                "DBA_TEST_SSH_KEY": f"{folder}/ssh-key"}

    def stop(self) -> None:
        for process, stop in self.processes:
            process.send_signal(stop)
        for process, _ in self.processes:
            process.wait()


def start_or_skip(start: Callable[[], dict[str, str]]) -> dict[str, str]:
    try:
        return start()
    except NotInstalled as program:
        if os.environ.get("CI") == "true":
            raise RuntimeError(f"{program} is not installed, and CI skips no server") from None
        print(f"{program} is not installed, so the tests that need it will skip", file=sys.stderr)
        return {}


def list_engine_starters(servers: Servers) -> list[Callable[[], dict[str, str]]]:
    names = [path.stem for path in sorted(Path(__file__).with_name("engines").glob("[!_]*.py"))]
    modules = [importlib.import_module(f"support.engines.{name}") for name in names]
    return [functools.partial(module.start, servers) for module in modules]


@contextlib.contextmanager
def scratch_servers(offers_tls: bool = True) -> Iterator[Servers]:
    """None is started yet. For a test that does to a server what others would mind."""
    with tempfile.TemporaryDirectory(prefix="dbagent-servers-") as name:
        servers = Servers(Path(name), offers_tls)
        give_to_server(servers.folder)
        try:
            yield servers
        finally:
            servers.stop()


@contextlib.contextmanager
def running(engines: bool = False) -> Iterator[dict[str, str]]:
    """Starts the servers, unless an outer call has, and gives their variables. With `engines`,
    those of engines/*.py as well."""
    if "DBA_TEST_SOCKETS" in os.environ:
        yield {name: value for name, value in os.environ.items() if name.startswith("DBA_TEST_")}
        return

    with scratch_servers() as servers, ThreadPoolExecutor() as pool:
        variables = dict.fromkeys(["DBA_TEST_SOCKETS", "DBA_TEST_CERTIFICATES"],
                                  str(servers.folder))
        make_certificates(servers.folder)
        starters = [servers.start_postgres, servers.start_mariadb, servers.start_sshd]
        for started in pool.map(start_or_skip, starters):
            variables.update(started)

        # Some of the other engines' sources lead to these.
        os.environ.update(variables)
        for started in pool.map(start_or_skip, list_engine_starters(servers) if engines else []):
            variables.update(started)
        yield variables
