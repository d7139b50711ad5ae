"""The private host that sandbox.sh provides: its users, files and daemons."""

import os
import pwd
import shutil
import socket
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

CHECKOUT = Path("/run/checkout")
TIMEOUT_SECONDS = 60

if not Path(__file__).is_relative_to(CHECKOUT):
    raise SystemExit("These tests rewrite /etc. Run them with ./dev integration, in its sandbox.")

T = TypeVar("T")


def wait_until(description: str, condition: Callable[[], T]) -> T:
    """Polls `condition` until it returns a truthy value, and returns that value."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Timed out after {TIMEOUT_SECONDS} s waiting for {description}.\n"
                               f"{read_logs()}")
        time.sleep(0.02)
    return result


def read_logs() -> str:
    files = (path for path in sorted(Path("/var/log").rglob("*")) if path.is_file())
    return "".join(f"--- {path}\n{path.read_text(errors='replace')[-2000:]}" for path in files)


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def run_shell(command: str, stdin: bytes = b"", user: str = "root",
              expected_status: int = 0) -> bytes:
    """Runs shell commands in the home directory of `user`, and returns their output."""
    account = pwd.getpwnam(user)
    home = "/tmp" if user == "root" else account.pw_dir
    process = subprocess.run(["sh", "-ec", command], input=stdin, capture_output=True,
                             timeout=TIMEOUT_SECONDS, user=user, group=account.pw_gid,
                             extra_groups=[], cwd=home, env={**os.environ, "HOME": home})
    if process.returncode != expected_status:
        raise AssertionError(f"{command} exited {process.returncode}: {process.stderr!r}\n"
                             f"{read_logs()}")
    return process.stdout


def add_user(name: str) -> Path:
    """Creates the user if necessary, and returns their emptied home directory."""
    home = Path("/home", name)
    run_shell(f"getent group {name} || groupadd {name}; id {name} || useradd -g {name} {name}")
    shutil.rmtree(home, ignore_errors=True)
    run_shell(f"usermod -d {home} {name}; install -d -o {name} -g {name} -m 700 {home}")
    return home


def append_text(path: Path | str, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a") as file:
        file.write(text)


class Daemon:
    """A server in the foreground. It is listening once constructed."""

    def __init__(self, name: str, command: str, port: int) -> None:
        self.log = Path(f"/var/log/{name}.out")
        with self.log.open("wb") as log:
            self._process = subprocess.Popen(["sh", "-c", f"exec {command}"], stdout=log,
                                             stderr=log, cwd="/")
        wait_until(command, lambda: is_listening(port) or self._process.poll() is not None)
        if self._process.returncode is not None:
            raise AssertionError(f"{command} exited {self._process.returncode}.\n{read_logs()}")
        self._port = port

    def stop(self) -> None:
        if self._process.returncode is None:
            self._process.terminate()
            self._process.wait(TIMEOUT_SECONDS)
            wait_until(f"port {self._port} to close", lambda: not is_listening(self._port))
