import smtplib

import dkim

from hamlet import HAM, SPAM, HamletTest, get_json
from host import run_shell, wait_until
from mail import MailServerTests, convert_to_crlf, get_body, get_field_values, pop_delivery
from servers import CHROOTED_PORT, RELAY_PORT, start_postfix


class Postfix(MailServerTests, HamletTest):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(start_postfix().stop)

    def test_a_dkim_signature_survives(self):
        key = run_shell("openssl genrsa -traditional 1024")
        public = run_shell("openssl rsa -pubout -outform DER | base64 -w0", key)
        sent = convert_to_crlf(b"X-Spam-Flag: NO\nCc:  a@example.org,\n\tb@example.org\n" + SPAM
                               + b"space at the end \n.\n\xc3\xa9\n")
        signature = dkim.sign(sent, b"a", b"example.org", key, canonicalize=(b"simple", b"simple"))
        delivered = self.deliver((signature + sent).replace(b"\r\n", b"\n"))
        self.assertEqual(get_field_values(delivered, "X-Spam-Flag"), ["YES"])

        def is_signature_valid(message):
            return dkim.verify(message, dnsfunc=lambda name, timeout: b"v=DKIM1; p=" + public)
        self.assertTrue(is_signature_valid(delivered))
        self.assertFalse(is_signature_valid(delivered.replace(b"the end ", b"the end")))

    def test_the_id_is_that_of_the_delivered_message(self):
        delivered = self.deliver(SPAM)
        message_id = run_shell("hamlet classify", delivered).split()[2].decode()
        self.assertIn(f" id={message_id} ", get_field_values(delivered, "X-Spam-Status")[0])

    def test_reporting_a_folded_copy_corrects_the_verdict_of_the_milter(self):
        sent = HAM + b"see you at the meeting " * 50 + b"\n"  # A spam that the model misses.
        delivered = self.deliver(sent, RELAY_PORT)
        self.assertIn(" verdict=ham ", get_field_values(delivered, "X-Spam-Status")[0])
        self.assertGreater(max(map(len, get_body(sent).splitlines())), 998)
        self.assertLessEqual(max(map(len, get_body(delivered).splitlines())), 998)
        wait_until("the history entry", lambda: get_json("/v1/verdicts")["verdicts"])

        run_shell("hamlet train --spam -", delivered)
        self.assertEqual(self.get_new_sample_counts(), {"ham": 0, "spam": 1})
        self.assertEqual(get_json("/v1/model")["provisional"]["ham"], 0)
        wait_until("the history entry to show the report",
                   lambda: get_json("/v1/verdicts")["verdicts"][0].get("taught"))
        [entry] = get_json("/v1/verdicts")["verdicts"]
        self.assertEqual((entry["verdict"], entry["taught"]), ("ham", "spam"))

    def test_only_an_authenticated_sender_is_skipped(self):
        with smtplib.SMTP("127.0.0.1", 25, "client.example.org") as smtp:
            for login, flags in (("ann", []), ("[UNAVAILABLE]", ["YES"])):
                self.assertEqual(smtp.docmd(f"XCLIENT LOGIN={login}")[0], 220)
                smtp.ehlo()
                smtp.sendmail("bob@example.org", "ann@mail.example.org", convert_to_crlf(SPAM))
                self.assertEqual(get_field_values(pop_delivery(self.home / "Maildir"),
                                                  "X-Spam-Flag"), flags)

    def test_spam_can_be_rejected(self):
        self.restart_hamlet("--milter-reject 5")
        with self.assertRaisesRegex(OSError, "550.*5.7.1 .* spam"):
            self.deliver(SPAM)
        self.assertEqual(get_field_values(self.deliver(HAM), "X-Spam-Flag"), ["NO"])

    def test_the_recipient_selects_a_personal_model(self):
        self.restart_hamlet("--milter-user-models")
        run_shell("hamlet train --model ann@mail.example.org --spam -", HAM)
        self.assertIn("model=ann@mail.example.org",
                      get_field_values(self.deliver(HAM), "X-Spam-Status")[0])

    def test_a_unix_socket(self):
        run_shell("install -d -o hamlet -g postfix -m 750 /var/spool/postfix/hamlet")
        self.restart_hamlet("--milter unix:/var/spool/postfix/hamlet/milter")
        self.assertEqual(get_field_values(self.deliver(SPAM, CHROOTED_PORT), "X-Spam-Flag"),
                         ["YES"])
