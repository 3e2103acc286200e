"""Skills: where they are found, how they are read, and how they reach the model."""

import json
import re
from pathlib import Path

import pytest

from support.model_server import call, say
from support.terminal import Terminal

BUNDLED = ["data-quality-audit", "database-exploration", "performance-triage", "sql-analysis"]


def install(folder, name, description="Weekly sales", body="Sum the totals.", text=None):
    path = Path(folder, name, "SKILL.md")
    path.parent.mkdir(parents=True)
    path.write_bytes(text or f"---\ndescription: {description}\n---\n{body}\n".encode())
    return path


@pytest.fixture
def project(tmp_path):
    return tmp_path / ".dbagent/skills"


def listed(done):
    return {row["name"]: row for row in json.loads(done.stdout)}


def test_bundled_skills_name_only_real_tools(dbagent):
    assert list(listed(dbagent("skills", "--json"))) == BUNDLED
    text = "".join(dbagent("skills", "show", name).stdout for name in BUNDLED)
    named = set(re.findall(r"`([a-z]+_[a-z_]+)`", text))
    assert len(named) > 5 and named <= set(listed(dbagent("tool", "--json")))
    assert "no skill" in dbagent("skills", "show", "nothing", status=2).stderr


def test_project_beats_personal_beats_bundled(dbagent, environment, project):
    home = Path(environment["HOME"])
    install(home / ".dbagent/skills", "sql-analysis", "mine")
    install(home / ".agents/skills", "shared", "for all agents")
    install(home / ".config/dbagent/skills", "performance-triage", "mine")
    path = install(project, "performance-triage", "ours")
    skills = listed(dbagent("skills", "--json"))
    assert {name: row["source"] for name, row in skills.items()} == {
        "data-quality-audit": "bundled", "database-exploration": "bundled", "shared": "personal",
        "sql-analysis": "personal", "performance-triage": "project"}
    assert skills["performance-triage"]["path"] == str(path)


def test_files_as_people_write_them(dbagent, project):
    good = {
        "colon": b"---\ndescription: Use when: sales\nargument-hint: [a] [b]\n---\nGo",
        "windows": b'\xef\xbb\xbf---\r\ndescription: "Use when: sales"\r\n---\r\nGo\r\n',
        "folded": b"\n--- \ndescription: >\n  Use when:\n  sales\nmetadata:\n  a: b\n---\nGo\n---",
        "wrapped": b"---\ndescription: Use when:\n  sales\n---\nGo",
        "pasted": '---\ndescription:\xa0"Use\xa0when: sales"\nlicense: "x" y\n---\nGo'.encode(),
        "other": b"---\nName: My Skill\ndescription: 'Use when: sales'\n---\nGo",
    }
    bad = {
        "bare": (b"# Title\n", "must begin with"),
        "open": (b"---\ndescription: x\nGo", "second line of ---"),
        "vague": (b"---\nname: vague\n---\nGo", "no “description"),
        "quote": (b'---\nname: a\ndescription: "x" y"\n---\nGo', "line 3 is not YAML"),
        "escape": (b"---\nname: a\ndescription: \x1b[1m\n---\nGo", "line 3 is not YAML"),
        "empty": (b"---\ndescription: x\n---\n", "no instructions"),
        "slash": (b"---\nname: a/b\ndescription: x\n---\nGo", "its name"),
        "latin": (b"---\ndescription: caf\xe9\n---\nGo", "not UTF-8"),
        "long": (b"---\ndescription: x\n---\n" + b"Go " * 9000, "longer than 24 kB"),
    }
    for name, text in [*good.items(), *((name, text) for name, (text, _) in bad.items())]:
        install(project, name, text=text)
    done = dbagent("skills", "--json")
    assert {name: row["description"] for name, row in listed(done).items() if row["path"]} == (
        dict.fromkeys(["colon", "windows", "folded", "wrapped", "pasted", "my-skill"],
                      "Use when: sales"))
    for name, (_, cause) in bad.items():
        assert re.search(f"/{name}/SKILL.md.*{cause}", done.stderr), name


def test_the_model_gets_a_body_only_when_it_asks(dbagent, shop, model, project):
    install(project, "weekly")
    install(project, "manual", "Only mine\ndisable-model-invocation: true")
    model.script(call("use_skill", name="weekly"), call("use_skill", name="manual"), say("Done."))
    dbagent("ask", "Report, please", "--db", shop, *model.flags)
    assert "- weekly: Weekly sales\n" in model.requests[0]["messages"][0]["content"]
    assert not re.search("Sum the totals|Only mine", json.dumps(model.requests[0]))
    assert "Sum the totals." in model.requests[1]["messages"][-1]["content"]
    assert "no skill named" in model.requests[2]["messages"][-1]["content"]


def test_a_small_model_is_told_of_none(dbagent, shop, model):
    model.details = {"meta": {"n_params": 1_500_000_000}}
    model.script(say("Hello."))
    dbagent("ask", "Hello", "--db", shop, *model.flags)
    assert "skill" not in json.dumps(model.requests[0]).lower()


def test_running_one_by_name(dbagent, shop, model, project):
    install(project, "weekly", body="Sum the totals for $ARGUMENTS.")
    install(project, "status", body="Never read.")
    model.script(say("Done."))
    done = dbagent("chat", "--plain", "--db", shop, *model.flags,
                   input="/skills\n/weekyl\n/status\n/Weekly the north\n")
    assert "/weekly — Weekly sales (Project)" in done.stdout and "Done." in done.stdout
    assert "Did you mean “/weekly”" in done.stderr
    [request] = model.requests
    asked = request["messages"][-1]["content"]
    assert asked.startswith("/Weekly the north") and "Sum the totals for the north." in asked


def test_tab_completes_a_skill(binary, environment, shop, model, tmp_path):
    model.script(say("Done."))
    with Terminal([binary, "chat", "--plain", "--db", shop, *model.flags], environment,
                  tmp_path) as terminal:
        terminal.expect("> ")
        terminal.type("/data-\t\n")
        terminal.expect("Done.")
    assert "Orphaned" in model.requests[0]["messages"][-1]["content"]


def test_files_beside_a_personal_skill_are_read_but_not_changed(dbagent, environment):
    beside = install(Path(environment["HOME"], ".config/dbagent/skills"), "weekly").with_name("q")
    beside.write_text("SELECT 1")
    flags = ["--allow-system", "--yes", "--args", json.dumps({"path": str(beside)})]
    assert "SELECT 1" in dbagent("tool", "read_file", *flags).stdout
    dbagent("tool", "delete_file", *flags, status=3)
