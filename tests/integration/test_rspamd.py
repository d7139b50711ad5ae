import json
import smtplib
from pathlib import Path

from hamlet import HAM, SPAM, HamletTest
from host import Daemon, add_user, run_shell
from mail import convert_to_crlf, get_body, get_field_values, pop_delivery
from recipes import apply_recipe
from servers import start_rspamd

SMTPD_CONF = 'action "local" maildir\nmatch from any for local action "local"\n'


def scan_message(message, port):
    return json.loads(run_shell(f"rspamc -h 127.0.0.1:{port} --timeout 60 --json", message))


class Rspamd(HamletTest):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(start_rspamd().stop)

    def get_symbols(self, message):
        found = scan_message(message, 11333)["symbols"]
        return {name: found[name]["score"] for name in found if name.startswith("HAMLET")}

    def test_only_spam_adds_to_the_score(self):
        self.assertEqual(self.get_symbols(SPAM), {"HAMLET_SPAM": 7})
        self.assertEqual(self.get_symbols(HAM), {})
        self.restart_hamlet("--ham-cutoff 1e-30 --spam-cutoff 0.999999")
        self.assertEqual(self.get_symbols(SPAM), {"HAMLET": 0})
        self.hamlet.stop()
        self.assertEqual(self.get_symbols(SPAM), {"HAMLET_FAIL": 0})

    def test_rspamd_bayes_symbols_have_zero_weight(self):
        groups = json.loads(run_shell("rspamadm configdump --json --groups"))
        symbols = groups["statistics"]["symbols"]
        self.assertEqual([symbols[name]["score"] for name in ("BAYES_SPAM", "BAYES_HAM")], [0, 0])


class RspamdClients(HamletTest):
    def setUp(self):
        super().setUp()
        settings = Path("/etc/hamlet/hamlet.conf")
        self.addCleanup(settings.write_text, settings.read_text())
        Path("/etc/smtpd.conf").write_text(SMTPD_CONF)
        apply_recipe("OpenSMTPD")
        self.restart_hamlet("")

    def test_rspamc_classifies_and_trains(self):
        Path("/tmp/message.eml").write_bytes(SPAM)
        self.assertRegex(apply_recipe("rspamd reference"),
                         rb"(?s)Action: add header.*success = true")
        self.assertEqual(self.get_new_sample_counts(), {"ham": 0, "spam": 1})
        self.assertEqual(scan_message(HAM, "11333 --compressed")["action"], "no action")
        self.assertEqual(scan_message(SPAM, "11333 --compressed")["action"], "add header")

    def test_opensmtpd_tags_mail(self):
        add_user("opensmtpd")
        add_user("opensmtpq")
        run_shell("mkdir -p /var/lib/opensmtpd/empty")
        self.addCleanup(Daemon("opensmtpd", "smtpd -d", 25).stop)
        for sent, flag in ((SPAM, "YES"), (HAM, "NO")):
            with smtplib.SMTP("127.0.0.1", 25, "client.example.org") as smtp:
                forged = b"x-spam-flag: NO\nX-Spam: yes\n" + sent
                smtp.sendmail("bob@example.org", "ann@mail.example.org", convert_to_crlf(forged))
            delivered = pop_delivery(self.home / "Maildir")
            self.assertEqual(get_field_values(delivered, "X-Spam-Flag"), [flag])
            self.assertEqual(get_field_values(delivered, "X-Spam"),
                             ["yes"] if flag == "YES" else [])
            self.assertEqual(get_body(delivered), get_body(sent))
