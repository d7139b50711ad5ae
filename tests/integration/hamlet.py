"""A test case with a trained Hamlet, started as the docs say."""

import json
import unittest
import urllib.request
from pathlib import Path
from typing import Any

from host import CHECKOUT, Daemon, add_user, run_shell
from recipes import add_files, run_commands

URL = "http://127.0.0.1:8425"
RUN_AS_SERVICE_USER = ("setpriv --reuid hamlet --regid hamlet --clear-groups"
                       " --inh-caps +net_bind_service --ambient-caps +net_bind_service")
SAMPLE = CHECKOUT / "docs/sample"
HAM = (SAMPLE / "unseen-ham.eml").read_bytes()
SPAM = (SAMPLE / "unseen-spam.eml").read_bytes()


def get_json(path: str) -> Any:
    token = Path("/etc/hamlet/token").read_text().strip()
    request = urllib.request.Request(URL + path, headers={"Authorization": f"Bearer {token}"})
    with urllib.request.urlopen(request) as reply:
        return json.load(reply)


def configure_package(upgrade_from: str = "") -> None:
    run_shell(f"sh {CHECKOUT}/server/packaging/postinst configure {upgrade_from}")


class HamletTest(unittest.TestCase):
    """Each test has a new database, which the user ann, whose home is empty, cannot read."""

    def setUp(self) -> None:
        self.home = add_user("ann")
        add_user("hamlet")
        run_shell("rm -rf /var/lib/hamlet; install -d -o hamlet -m 700 /var/lib/hamlet")
        configure_package()
        run_shell(f"cp {SAMPLE}/*.mbox .")
        add_files("Start Hamlet")
        self.start_hamlet()
        run_commands("Start Hamlet")
        self._initial_counts = get_json("/v1/model")["messages"]

    def start_hamlet(self, options: str = "", environment: str = "") -> None:
        command = f"{RUN_AS_SERVICE_USER} env {environment} hamlet serve {options}"
        self.hamlet = Daemon("hamlet", command, 8425)
        self.addCleanup(self.hamlet.stop)

    def restart_hamlet(self, options: str) -> None:
        self.hamlet.stop()
        self.start_hamlet(options)

    def get_new_sample_counts(self) -> dict[str, int]:
        """Returns the change in the shared model's sample counts since setUp()."""
        counts = get_json("/v1/model")["messages"]
        return {label: counts[label] - self._initial_counts[label] for label in ("ham", "spam")}
