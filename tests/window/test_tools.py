"""Files, commands, skills and MCP servers, through the real window."""

import json
import sys
from pathlib import Path

from support.model_server import call, say

PEER = str(Path(__file__).parent.parent / "support/mcp_odd_peer.py")


def open_tools(window):
    window.activate("win.show-preferences")
    page = window.wait(lambda: next((node for node in window.root.children
                                     if node.name == "Preferences"), None), "Preferences")
    window.click("Tools", within=page)
    return page


def close_dialog(window):
    window.key("Escape")
    window.wait(lambda: len(window.root.children) == 1, "the dialog to close")


def flip(window, page, title):
    row = window.find(title, "list item", within=page)
    switch = next(node for _, node in row.walk() if "toggle" in node.actions)
    switch.do("toggle")


def offered(request):
    return {tool["function"]["name"] for tool in request["tools"]}


def test_switches_folder_and_approvals(launch, shop, model, tmp_path):
    work = tmp_path / "work"
    work.mkdir()
    (work / "report.sql").write_text("-- Weekly\nSELECT count(*)\nFROM order;\n")
    window = launch(shop, *model.flags)
    page = open_tools(window)
    flip(window, page, "File and System Tools")
    flip(window, page, "Shell Commands")
    window.click("Choose “Working Folder”", within=page)
    window.find("Select", "button")
    window.wait(lambda: "Working Folder" in window.desktop.run(
        "xdotool", "getactivewindow", "getwindowname"), "the chooser's focus")
    window.key("ctrl+l")
    window.type_path(f"{work}/")
    window.find(role="text box", containing=f"{work}/")
    window.click("Select")
    window.find(containing=f"{work}/dbagent-out", within=page)
    close_dialog(window)
    window.find("Read-only · files, shell")

    model.script(call("edit_file", path="report.sql", old_string="order;", new_string="orders;"),
                 call("bash", command="touch denied"), call("bash", command="wc -l report.sql"),
                 say("Mended."))
    window.ask("Mend the report")
    window.find("Change the file report.sql?")
    window.find(containing="-FROM order;\n+FROM orders;")
    window.click("Approve")
    window.find(containing="The guard does not cover commands")
    window.click("Deny")
    window.find("Refused")
    window.find(containing="wc -l", within=window.find("Approval Needed"))
    window.click("Approve")
    window.find(containing="Mended.")
    assert "orders;" in (work / "report.sql").read_text() and not (work / "denied").exists()
    assert model.requests[-1]["messages"][-1]["content"] == "3 report.sql"


def test_servers_and_skills(launch, shop, model, environment, tmp_path):
    config = Path(environment["HOME"], ".config/dbagent")
    for name, text in ("weekly", "---\ndescription: Sales <b>\n---\nSum them."), ("bad", "Hello"):
        (config / "skills" / name).mkdir(parents=True)
        (config / "skills" / name / "SKILL.md").write_text(text)
    (config / "mcp.json").write_text(json.dumps({"mcpServers": {
        "odd": {"command": sys.executable, "args": [PEER, "plain"]},
        "R&D": {"command": "no-such-program"}}}))
    window = launch(shop, *model.flags)
    page = open_tools(window)
    servers, skills = (window.find(name, "list", within=page) for name in ("Servers", "Skills"))
    window.find(containing="Sales <b>", within=skills)
    window.find(containing="bad/SKILL.md: it must begin", within=skills)
    assert not (tmp_path / "started").exists()
    for name, status in ("odd", "It works, and has 6 tools"), ("R&D", "not found"):
        window.click("Test", within=window.find(name, "list item", within=servers))
        window.find(containing=status, within=servers)
    flip(window, servers, "R&D")
    flip(window, servers.parent, "Use MCP Servers")
    flip(window, servers.parent, "Ask Before Each Call")
    window.wait(lambda: (config / "config.toml").exists()
                and "ask = true" in (config / "config.toml").read_text(), "the save")
    close_dialog(window)

    window.ask("/skills")
    window.find(containing="Sales <b> (Personal)")
    model.script(call("mcp_odd_pid", city="Bern"), say("Summed."))
    window.type("/week")
    window.find("/weekly", "label")
    window.key("Tab")
    window.type("in May")
    window.key("Return")
    window.find("Call mcp_odd_pid?")
    window.click("Approve")
    window.find(containing="Summed.")
    assert "Sum them." in model.requests[0]["messages"][-1]["content"]
    assert "unavailable" not in model.requests[0]["messages"][0]["content"]

    server = Path("/proc", model.requests[1]["messages"][-1]["content"])
    assert server.exists()
    flip(window, open_tools(window), "Use MCP Servers")
    window.wait(lambda: not server.exists(), "the server to stop")
    close_dialog(window)
    model.script(say("Alone."))
    window.ask("And now?")
    window.find(containing="Alone.")
    assert offered(model.requests[0]) - offered(model.requests[2]) > {"mcp_odd_pid"}


def test_the_list_and_the_folder_open_in_the_desktops_programs(launch, environment, tmp_path):
    home, opened = Path(environment["HOME"]), tmp_path / "opened"
    opened.mkdir()
    applications = home / ".local/share/applications"
    applications.mkdir(parents=True)
    (applications / "opener.desktop").write_text(
        f"[Desktop Entry]\nType=Application\nName=Opener\nExec=cp -r %f {opened}\n")
    (applications / "mimeapps.list").write_text(
        "[Default Applications]\napplication/json=opener.desktop\ninode/directory=opener.desktop\n")
    window = launch()
    page = open_tools(window)

    window.click("Edit List", within=page)
    window.wait((opened / "mcp.json").exists, "the editor")
    assert json.loads((home / ".config/dbagent/mcp.json").read_text())["mcpServers"]["example"]
    window.click("Open Folder", within=page)
    window.wait((opened / "skills").is_dir, "the file manager")
