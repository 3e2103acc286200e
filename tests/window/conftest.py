import contextlib
import os
import shutil
import subprocess
from pathlib import Path

import pytest

from support.desktop import wait_for
from support.keyring import Keyring


@pytest.fixture
def keyring(desktop, tmp_path_factory, monkeypatch):
    with contextlib.closing(Keyring(tmp_path_factory.mktemp("keyring"))) as started:
        monkeypatch.setitem(desktop.environment, "DBUS_SESSION_BUS_ADDRESS", started.address)
        monkeypatch.setattr(desktop, "session_bus", started.bus)
        yield started


@pytest.fixture
def gateway(environment, tmp_path):
    """ssh finds ~/.ssh by the account and not by HOME, so a script hands it our settings."""
    destination = os.environ.get("DBA_TEST_SSH") or pytest.skip("no OpenSSH server")
    host_key = Path(os.environ["DBA_TEST_SOCKETS"], "ssh-host.pub").read_text()
    (tmp_path / "known_hosts").write_text(f"gateway {host_key}")
    (tmp_path / "config").write_text(
        f"HostKeyAlias gateway\nUserKnownHostsFile {tmp_path}/known_hosts\n"
        f"IdentityFile {tmp_path}/no-key\n")
    script = tmp_path / "ssh"
    script.write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {tmp_path}/config "$@"\n')
    script.chmod(0o700)

    socket = tmp_path / "agent"
    environment.update(PATH=f"{tmp_path}:{environment['PATH']}", SSH_AUTH_SOCK=str(socket))
    with subprocess.Popen(["ssh-agent", "-D", "-a", socket], stdout=subprocess.DEVNULL) as agent:
        wait_for(socket.exists, "the agent")
        yield destination
        agent.terminate()
