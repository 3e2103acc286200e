"""OpenSearch, which also stands for Elasticsearch."""

import os
import shutil
import signal

from support.servers import Servers, find_free_port, find_tool_folder, give_to_server, unprivileged


def start(servers: Servers) -> dict[str, str]:
    installed, folder = find_tool_folder("opensearch"), servers.folder / "opensearch"

    # It writes into its home, which is therefore a copy: the large folders are only linked.
    folder.mkdir()
    for part in (installed / "libexec/opensearch").iterdir():
        if part.name in ("bin", "config", "modules"):
            shutil.copytree(part, folder / part.name, copy_function=shutil.copy)
        elif part.name not in ("plugins", "logs"):
            os.symlink(part, folder / part.name)
    for name in ("plugins", "logs"):
        (folder / name).mkdir()
    for path in [folder, *folder.rglob("*")]:
        if not path.is_symlink():
            give_to_server(path)

    port = find_free_port()
    command = ["env", f"OPENSEARCH_JAVA_HOME={installed}/lib/jvm",
               "OPENSEARCH_JAVA_OPTS=-Xms512m -Xmx512m -XX:TieredStopAtLevel=1",
               str(folder / "bin/opensearch"), "-Ediscovery.type=single-node",
               "-Enetwork.host=127.0.0.1", f"-Ehttp.port={port}",
               f"-Etransport.port={find_free_port()}",
               "-Ecluster.routing.allocation.disk.threshold_enabled=false"]
    servers.launch("opensearch", unprivileged(command), "indices into cluster_state",
                   signal.SIGKILL)
    return {"DBA_TEST_ELASTICSEARCH": f"elasticsearch://127.0.0.1:{port}"}
