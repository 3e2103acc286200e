"""python3 ask.py shop.db "Who buys most?" """

import sys

import gi

gi.require_version("DbAgent", "1")
from gi.repository import DbAgent  # noqa: E402


def show(event: DbAgent.Event, text: str, user_data: None) -> None:
    if event == DbAgent.Event.TEXT:
        print(text, end="", flush=True)
    elif event == DbAgent.Event.QUERY:
        print("Ran:", text)


session = DbAgent.Session.new()
session.add_database(sys.argv[1])
answer = session.ask(sys.argv[2], show, None)

print()
for row in range(answer.get_n_rows()):
    print({name: answer.dup_value(row, column) for column, name in enumerate(answer.get_columns())})
