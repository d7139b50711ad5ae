"""A model trained on delivered mail must be as accurate on mail that Postfix is still receiving.

The two differ: Postfix shows a milter neither its own Received field nor Return-Path.
"""

import json
import os
import re
import smtplib
import sys
import tarfile
import tempfile
import unittest
from pathlib import Path

from hamlet import HamletTest
from host import add_user, run_shell, wait_until
from mail import get_field_values
from servers import MILTER_PORT, RSPAMD_PORT, UNFILTERED_PORT, start_postfix, start_rspamd

CORPORA = os.environ.get("HAMLET_CORPORA")
TRAINING_COUNTS = {"ham": 400, "spam": 200}
TEST_COUNTS = {"ham": 100, "spam": 200}
MAX_RATE_DIFFERENCE = 0.02
MIN_RECALL = 0.7  # Without it, a model that catches nothing would pass.


def read_corpus():
    """Returns the SpamAssassin corpus by label, in the shuffled order of its index."""
    with tarfile.open(f"{CORPORA}/spamassassin.tar.xz") as tar:
        files = {Path(file.name).name: tar.extractfile(file).read()
                 for file in tar if file.isfile()}
    corpus = {"ham": [], "spam": []}
    for label, name in map(str.split, files["index"].decode().splitlines()):
        corpus[label].append(re.sub(rb"\AFrom .*\n", b"", files[name]))
    return corpus


def deliver_messages(messages, port):
    """Sends `messages` through Postfix, and returns the delivered copies in any order."""
    maildir = add_user("ann") / "Maildir"
    with smtplib.SMTP("127.0.0.1", port, "client.example.org") as smtp:
        for message in messages:
            smtp.sendmail("bob@example.org", "ann@mail.example.org",
                          re.sub(rb"\r*\n|\r", b"\r\n", message))
    wait_until(f"{len(messages)} deliveries",
               lambda: len(list(maildir.glob("new/*"))) == len(messages))
    return [path.read_bytes() for path in maildir.glob("new/*")]


@unittest.skipUnless(CORPORA, "HAMLET_CORPORA is not set")
class PostfixAccuracy(HamletTest):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(start_postfix().stop)
        cls.mailboxes = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.test_messages = {}
        for label, messages in read_corpus().items():
            cls.test_messages[label] = messages[-TEST_COUNTS[label]:]
            cls.fill_mailbox(f"training-{label}", messages[:TRAINING_COUNTS[label]])
            cls.fill_mailbox(f"test-{label}", cls.test_messages[label])

    @classmethod
    def fill_mailbox(cls, name, messages):
        (cls.mailboxes / name).mkdir()
        for index, message in enumerate(deliver_messages(messages, UNFILTERED_PORT)):
            (cls.mailboxes / name / f"{index}.eml").write_bytes(message)

    def setUp(self):
        super().setUp()
        run_shell(f"""hamlet forget ham.mbox spam.mbox
                      cd {self.mailboxes}
                      hamlet train --ham training-ham --spam training-spam""")

    def measure_mailbox_spam_rate(self, label):
        lines = run_shell(f"hamlet classify --json {self.mailboxes}/test-{label}").splitlines()
        self.assertEqual(len(lines), TEST_COUNTS[label])
        return sum(json.loads(line)["verdict"] == "spam" for line in lines) / len(lines)

    def assert_matches_mailbox(self, port, is_spam):
        expected_rates = {label: self.measure_mailbox_spam_rate(label) for label in TEST_COUNTS}
        rates = {label: sum(map(is_spam, deliver_messages(messages, port))) / len(messages)
                 for label, messages in self.test_messages.items()}
        print(f"classified as spam: {rates}; from the mailbox: {expected_rates}", file=sys.stderr)
        self.assertGreaterEqual(expected_rates["spam"], MIN_RECALL)
        for label, rate in rates.items():
            difference = round(abs(rate - expected_rates[label]), 6)
            self.assertLessEqual(difference, MAX_RATE_DIFFERENCE, label)

    def test_the_milter_matches_the_mailbox(self):
        def is_spam(message):
            [flag] = get_field_values(message, "X-Spam-Flag")
            return flag == "YES"
        self.assert_matches_mailbox(MILTER_PORT, is_spam)

    def test_rspamd_matches_the_mailbox(self):
        def is_spam(message):
            [symbols] = get_field_values(message, "X-Spamd-Result")
            self.assertNotIn("HAMLET_FAIL", symbols)
            return "HAMLET_SPAM" in symbols
        self.addCleanup(start_rspamd().stop)
        self.assert_matches_mailbox(RSPAMD_PORT, is_spam)
