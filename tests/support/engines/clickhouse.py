"""Debian's ClickHouse 18.16.

    DBA_TEST_CLICKHOUSE          the default account's URL
    DBA_TEST_CLICKHOUSE_NATIVE   the port for clickhouse-client
    DBA_TEST_CLICKHOUSE_TLS      the port for HTTPS, if the servers offer TLS

The accounts readonly1 and readonly2 have the same password, and that setting in their profiles.
"""

import signal

from ..servers import PASSWORD, Servers, find_free_port, find_program

CONFIG = """<yandex>
  <logger><level>information</level><console>1</console></logger>
  <listen_host>127.0.0.1</listen_host><http_port>{http}</http_port><tcp_port>{native}</tcp_port>
  <path>{folder}/data/</path><users_config>users.xml</users_config><timezone>UTC</timezone>
  {tls}
  <mark_cache_size>268435456</mark_cache_size>
  <remote_servers><here><shard><replica>
    <host>127.0.0.1</host><port>{native}</port><password>{password}</password>
  </replica></shard></here></remote_servers>
</yandex>"""

TLS = """<https_port>{port}</https_port>
  <openSSL><server>
    <certificateFile>{folder}/server.crt</certificateFile>
    <privateKeyFile>{folder}/server.key</privateKeyFile>
    <verificationMode>none</verificationMode>
  </server></openSSL>"""

ACCOUNT = """<{name}><password>{password}</password><networks><ip>127.0.0.1</ip></networks>
  <profile>{name}</profile><quota>default</quota></{name}>"""

USERS = """<yandex>
  <profiles>
    <default/>
    <readonly1><max_rows_to_read>1000000</max_rows_to_read><readonly>1</readonly></readonly1>
    <readonly2><readonly>2</readonly></readonly2>
  </profiles>
  <quotas><default/></quotas><users>{accounts}</users>
</yandex>"""


def start(servers: Servers) -> dict[str, str]:
    program = find_program("clickhouse-server")
    folder = servers.folder / "clickhouse"
    http, https, native = find_free_port(), find_free_port(), find_free_port()
    tls = TLS.format(port=https, folder=servers.folder) if servers.offers_tls else ""
    accounts = "".join(ACCOUNT.format(name=name, password=PASSWORD)
                       for name in ("default", "readonly1", "readonly2"))

    folder.mkdir()
    (folder / "users.xml").write_text(USERS.format(accounts=accounts))
    (folder / "config.xml").write_text(
        CONFIG.format(folder=folder, http=http, tls=tls, native=native, password=PASSWORD))
    servers.launch("clickhouse", [program, f"--config-file={folder}/config.xml"],
                   "Ready for connections", signal.SIGKILL)
    return {"DBA_TEST_CLICKHOUSE": f"clickhouse://default:{PASSWORD}@127.0.0.1:{http}/default",
            "DBA_TEST_CLICKHOUSE_NATIVE": str(native), "DBA_TEST_CLICKHOUSE_TLS": str(https)}
