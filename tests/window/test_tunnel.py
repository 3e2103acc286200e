"""From the connection dialog through a real sshd, with the key in an SSH agent."""

import os
import subprocess

from support.postgres import scratch_database


def test_tunnel_opens_once_the_agent_has_the_key(launch, gateway, environment):
    with scratch_database("CREATE TABLE behind_the_gateway (id integer)") as url:
        window = launch()
        window.activate("win.connect")
        window.find("Paste a URL", "text box").set_text(f"{url}?ssh={gateway}")
        window.click("Test")
        window.find(containing="Add your key to the SSH agent")

        subprocess.run(["ssh-add", "-q", os.environ["DBA_TEST_SSH_KEY"]], env=environment,
                       check=True)
        window.click("Connect")
        window.find("behind_the_gateway")
        window.close()
