"""Applies a section of docs/integrations.md: writes its files and runs its commands."""

import pwd
import re
import shutil
from pathlib import Path

from host import CHECKOUT, append_text, run_shell

_PAGE = (CHECKOUT / "docs/integrations.md").read_text()
_FILE_NAME = re.compile(r"# ([/~]\S+)\n")


def _read_snippets(heading: str) -> list[str]:
    section = _PAGE.split(f"\n## {heading}\n")[1].split("\n## ")[0]
    return re.findall(r"^```\w*\n(.*?)^```$", section, re.MULTILINE | re.DOTALL)


def add_files(heading: str, user: str = "root") -> None:
    """Appends each snippet that starts with a file name to that file, at most once."""
    for snippet in _read_snippets(heading):
        if file_name := _FILE_NAME.match(snippet):
            path = Path(file_name[1].replace("~", pwd.getpwnam(user).pw_dir))
            if not path.exists() or snippet not in path.read_text():
                append_text(path, snippet)
            shutil.chown(path, user)


def run_commands(heading: str, user: str = "root") -> bytes:
    """Runs the other snippets, and returns their output."""
    commands = (snippet for snippet in _read_snippets(heading) if not _FILE_NAME.match(snippet))
    return b"".join(run_shell(command, user=user) for command in commands)


def apply_recipe(heading: str, user: str = "root") -> bytes:
    add_files(heading, user)
    return run_commands(heading, user)
