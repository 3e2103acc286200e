"""As much of Flux as the tests' scripts use, for the stand-in server: turns a script into steps."""

import operator
import re
from collections.abc import Callable
from datetime import datetime
from typing import Any

Scope = dict[str, Any]
Step = Callable[[Scope], Any]

TOKEN = re.compile(r"""(?:\s|//.*)*(
    \d{4}-\d\d-\d\dT[\d:]+Z | \d+\.\d+ | \d+[a-z]* | \w+ | "(?:[^"\\]|\\.)*"
    | (?<=~\ )/(?:[^/\\]|\\.)+/ | \|> | => | =~ | [=!<>]= | \S | \Z)""", re.X)
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
LEVELS: list[dict[str, Callable[[Any, Any], Any]]] = [
    {"or": lambda a, b: a or b},
    {"and": lambda a, b: a and b},
    {"==": operator.eq, "!=": operator.ne, "<": operator.lt, "<=": operator.le, ">": operator.gt,
     ">=": operator.ge, "=~": lambda text, pattern: bool(re.search(pattern, text))},
    {"+": operator.add, "-": operator.sub},
    {"*": operator.mul, "/": lambda a, b: a // b if isinstance(a, int) else a / b},
]


class Time(int):
    """Nanoseconds since 1970."""


class Invalid(Exception):
    """A script that does not parse."""

    def __init__(self, message: str, before: str) -> None:
        super().__init__(message)
        self.line, self.column = before.count("\n") + 1, len(before) - before.rfind("\n")


def read_literal(token: str) -> Any:
    if token[0] == '"':
        return re.sub(r"\\(.)", lambda found: {"n": "\n"}.get(found[1], found[1]), token[1:-1])
    if token[0] == "/":
        return token[1:-1]
    if token[-1] == "Z":
        return Time(int(datetime.fromisoformat(token).timestamp()) * 10**9)
    if token[-1] in SECONDS:
        return int(token[:-1]) * SECONDS[token[-1]] * 10**9
    return float(token) if "." in token else int(token)


def combine(operation: Callable[[Any, Any], Any], left: Step, right: Step, strict: bool) -> Step:
    def step(scope: Scope) -> Any:
        a, b = left(scope), right(scope)
        return None if strict and (a is None or b is None) else operation(a, b)
    return step


def call(function: Step, arguments: Step, piped: Step | None) -> Step:
    return lambda scope: function(scope)(*([piped(scope)] if piped else []), **arguments(scope))


def member(record: Step, name: Step) -> Step:
    return lambda scope: record(scope).get(name(scope))


def constant(value: Any) -> Step:
    return lambda scope: value


class Parser:
    def __init__(self, script: str) -> None:
        self.script, self.at = script, 0
        self.places = [found.start(1) for found in TOKEN.finditer(script)]
        self.tokens = [found[1] for found in TOKEN.finditer(script)] + [""] * 4

    def take(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def next(self, wanted: str = r'[\w"/].*') -> str:
        token = self.tokens[self.at]
        if not re.fullmatch(wanted, token, re.S):
            raise Invalid(f"unexpected {token or 'EOF'}", self.script[:self.places[self.at]])
        self.at += 1
        return token

    def statements(self) -> list[tuple[str | None, Step]]:
        """Each with the name that it defines, if any."""
        found: list[tuple[str | None, Step]] = []
        while self.tokens[self.at]:
            if self.take("import"):
                path = read_literal(self.next())
                package = member(operator.itemgetter("/"), constant(path))
                found.append((path.split("/")[-1], package))
            elif self.take("option") or self.tokens[self.at + 1] == "=":
                name = self.next()
                name += "." + self.next() if self.take(".") else ""
                self.next("=")
                found.append((name, self.expression()))
            else:
                found.append((None, self.expression()))
        return found

    def expression(self, level: int = 0) -> Step:
        if level == len(LEVELS):
            return self.pipeline()
        left = self.expression(level + 1)
        while (operation := LEVELS[level].get(self.tokens[self.at])) is not None:
            self.at += 1
            left = combine(operation, left, self.expression(level + 1), strict=level > 1)
        return left

    def pipeline(self) -> Step:
        value = self.postfix(None)
        while self.take("|>"):
            value = self.postfix(value)
        return value

    def postfix(self, piped: Step | None) -> Step:
        value = self.primary()
        while True:
            if self.take("."):
                value = member(value, constant(self.next()))
            elif self.take("["):
                value = member(value, self.expression())
                self.next(r"\]")
            elif self.take("("):
                value = call(value, self.record(")"), piped)
            else:
                return value

    def record(self, end: str) -> Step:
        base, parts = constant({}), {}
        if self.tokens[self.at + 1] == "with":
            base = self.primary()
            self.next("with")
        while not self.take(end):
            name = self.next()
            self.next(":")
            parts[read_literal(name) if name[0] == '"' else name] = self.expression()
            self.take(",")
        return lambda scope: base(scope) | {name: part(scope) for name, part in parts.items()}

    def primary(self) -> Step:
        if self.take("-"):
            return combine(operator.sub, constant(0), self.primary(), strict=True)
        if self.take("{"):
            return self.record("}")
        if self.take("["):
            items = []
            while not self.take("]"):
                items.append(self.expression())
                self.take(",")
            return lambda scope: [item(scope) for item in items]
        if self.take("("):
            if self.tokens[self.at + 1:self.at + 3] == [")", "=>"]:
                self.at += 3
                body = self.expression()
                return lambda scope: lambda **arguments: body(scope | arguments)
            inner = self.expression()
            self.next(r"\)")
            return inner
        token = self.next()
        if re.match(r"[a-zA-Z_]", token):
            return operator.itemgetter(token)
        return constant(read_literal(token))
