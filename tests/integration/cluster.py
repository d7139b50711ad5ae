"""Three real servers on one PostgreSQL database. test_postgres.py runs this under postgres.sh."""

import json
import os
import random
import re
import subprocess
import tempfile
import time
import unittest
import urllib.error
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DATABASE = os.environ["HAMLET_TEST_POSTGRES"]
PASSWORD = DATABASE.split(":")[2].split("@")[0]
SAMPLE = "docs/sample"
UNSEEN = Path(SAMPLE, "unseen-spam.eml")


def run_hamlet(*arguments):
    return subprocess.check_output(["build/hamlet", *arguments], text=True, timeout=60)


def control_postgres(command):
    subprocess.run([os.environ["HAMLET_TEST_POSTGRES_CONTROL"], command], check=True)


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(0.02)
    return result


class Server:
    def __init__(self, log):
        self.log = log
        with log.open("w") as out:
            self.process = subprocess.Popen(
                ["build/hamlet", "serve", "--db", DATABASE, "--listen", "127.0.0.1:0"], stderr=out)
        self.address = wait_until(lambda: re.search(r"address=(\S+)\n", log.read_text()))[1]

    def send_request(self, path, body=None):
        try:
            with urllib.request.urlopen(f"http://{self.address}{path}", body) as reply:
                return reply.status, reply.read().decode()
        except urllib.error.HTTPError as error:
            return error.code, error.read().decode()

    def get_state(self):
        return (self.send_request("/v1/model")[1],
                self.send_request("/v1/classify", UNSEEN.read_bytes())[1])

    def stop(self):
        self.process.terminate()
        self.process.wait(60)


class Cluster(unittest.TestCase):
    def test_import_concurrent_writes_outage_and_export(self):
        directory = Path(self.enterContext(tempfile.TemporaryDirectory()))
        before, after = str(directory / "before.db"), str(directory / "after.db")
        run_hamlet("train", "--db", before,
                   "--ham", f"{SAMPLE}/ham.mbox", "--spam", f"{SAMPLE}/spam.mbox")
        run_hamlet("copy", before, DATABASE)
        self.assert_same_score(before, DATABASE)

        servers = []
        for number in range(3):
            servers.append(Server(directory / f"{number}.log"))
            self.addCleanup(servers[-1].stop)
        with ThreadPoolExecutor(3) as pool:
            list(pool.map(self.train_randomly, servers, range(3)))
        self.assert_converged(servers)

        self.simulate_outage(servers)
        self.assert_converged(servers)
        run_hamlet("copy", DATABASE, after)
        self.assert_same_score(DATABASE, after)
        for server in servers:
            self.assertNotIn(PASSWORD, server.log.read_text() + server.send_request("/metrics")[1])

    def train_randomly(self, server, seed):
        rng = random.Random(seed)
        for _ in range(100):
            route = rng.choice(["train/ham", "train/spam", "forget"])
            mail = f"Subject: number {rng.randrange(15)}\n\nClaim your prize now".encode()
            self.assertEqual(server.send_request(f"/v1/{route}", mail)[0], 200)

    def simulate_outage(self, servers):
        late = b"Subject: late\n\nClick here"
        state = servers[0].get_state()
        control_postgres("stop")
        for server in servers:
            status, problem = server.send_request("/v1/train/spam", late)
            health = server.send_request("/healthz")[1]
            self.assertEqual((status, json.loads(health)["status"]), (503, "degraded"))
            self.assertNotIn(PASSWORD, problem + health)
            self.assertEqual(server.get_state(), state)
        control_postgres("start")
        for server in servers:
            wait_until(lambda: server.send_request("/healthz?strict")[0] == 200)
        replies = [json.loads(server.send_request("/v1/train/spam", late)[1]) for server in servers]
        self.assertEqual([reply["learned"] for reply in replies], [1, 0, 0])

    def assert_converged(self, servers):
        wait_until(lambda: len({server.get_state() for server in servers}) == 1)
        run_hamlet("check", "--db", DATABASE)

    def assert_same_score(self, one, other):
        self.assertEqual(*(run_hamlet("classify", "--json", "--db", database, str(UNSEEN))
                           for database in (one, other)))


if __name__ == "__main__":
    unittest.main()
