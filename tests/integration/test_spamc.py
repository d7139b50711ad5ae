import os
import socket

from hamlet import HAM, SPAM, HamletTest
from host import run_shell
from mail import convert_to_crlf, get_field_values
from recipes import apply_recipe


def setUpModule():
    apply_recipe("spamc")


def strip_verdict_fields(message):
    lines = message.splitlines(keepends=True)
    return b"".join(line for line in lines if not line.startswith(b"X-Spam-"))


class Spamc(HamletTest):
    """With -x, spamc fails where it would otherwise pass the message on untouched."""

    def test_ping(self):
        self.assertEqual(run_shell("spamc -x -K"), b"SPAMD/1.5 0\n")

    def test_check(self):
        output = run_shell("spamc -x -c", SPAM, expected_status=1)
        self.assertGreaterEqual(float(output.split(b"/")[0]), 5)
        self.assertLess(float(run_shell("spamc -x -c", HAM).split(b"/")[0]), 5)

    def test_symbols(self):
        self.assertEqual(run_shell("spamc -x -y", SPAM), b"HAMLET_SPAM")
        self.assertEqual(run_shell("spamc -x -y", HAM), b"HAMLET_HAM")

    def test_reports(self):
        self.assertRegex(run_shell("spamc -x -R", HAM),
                         rb"^(\S+)/5.0\nNo, score=\1 .* verdict=ham ")
        self.assertRegex(run_shell("spamc -x -r", SPAM),
                         rb"^(\S+)/5.0\nYes, score=\1 .* verdict=spam ")
        self.assertEqual(run_shell("spamc -x -r", HAM), b"")

    def test_process_and_headers_keep_every_byte(self):
        mixed = SPAM.replace(b"\n\n", b"\n\r\n", 1) + b"\nThe end"
        for sent in (SPAM, convert_to_crlf(SPAM), mixed):
            for command in ("spamc -x", "spamc -x --headers"):
                tagged = run_shell(command, sent)
                self.assertEqual(get_field_values(tagged, "X-Spam-Flag"), ["YES"])
                self.assertEqual(strip_verdict_fields(tagged), sent)

    def test_a_message_over_the_limit_passes_unchanged(self):
        sent = SPAM + (b"x" * 1023 + b"\n") * 65 * 1024
        *verdict, rest = run_shell("spamc -x -s 100000000", sent).split(b"\n", 3)
        self.assertIn(b"verdict=unscored", verdict[2])
        self.assertTrue(rest == sent)
        self.assertEqual(run_shell("spamc -x -s 100000000 -c", sent), b"0.0/5.0\n")

    def test_learning_relabelling_and_forgetting(self):
        steps = (("spam", b"successfully", 0, 1), ("spam", b"already", 0, 1),
                 ("ham", b"successfully", 1, 0),
                 ("forget", b"successfully", 0, 0), ("forget", b"already", 0, 0))
        for action, expected_output, ham, spam in steps:
            self.assertIn(expected_output, run_shell(f"spamc -L {action}", SPAM))
            self.assertEqual(self.get_new_sample_counts(), {"ham": ham, "spam": spam})

    def test_a_rejected_sample_is_not_reported_as_a_duplicate(self):
        self.restart_hamlet("--spamd-user-models")
        self.assertEqual(run_shell("spamc -L spam -u 'not a name'", SPAM,
                                   expected_status=os.EX_IOERR), b"")

    def test_another_host_is_served_only_if_listed(self):
        run_shell("ip address replace 192.0.2.1/32 dev lo")
        for allowed, reply in (("192.0.2.2", b"77 EX_NOPERM"), ("192.0.2.0/24", b"0 PONG")):
            self.restart_hamlet(f"--spamd-allow {allowed}")
            with socket.create_connection(("127.0.0.1", 783), 60, ("192.0.2.1", 0)) as client:
                client.sendall(b"PING SPAMC/1.5\r\n\r\n")
                self.assertIn(reply, client.recv(1024))
