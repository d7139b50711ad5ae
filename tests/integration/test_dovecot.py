import imaplib
import smtplib
from pathlib import Path

from hamlet import HAM, SPAM, HamletTest, get_json
from host import Daemon, add_user, append_text, run_shell
from mail import add_attachment, convert_to_crlf, get_body, get_field_values, pop_delivery
from recipes import add_files, apply_recipe, run_commands

LOCAL_SETTINGS = """
protocols = imap lmtp
listen = 127.0.0.1
log_path = /var/log/dovecot.log
ssl = no
service lmtp {
  inet_listener lmtp {
    port = 24
  }
}
"""
USERS_IN_2_3 = """
mail_location = maildir:~/Maildir
passdb {
  driver = static
  args = password=secret
}
userdb {
  driver = passwd
}
"""
USERS_IN_2_4 = """
mail_driver = maildir
mail_path = ~/Maildir
mail_inbox_path = ~/Maildir
passdb static {
  password = secret
}
userdb passwd {
}
"""
IS_2_3 = run_shell("dovecot --version").startswith(b"2.3.")


def apply_recipe_for_version(heading, heading_for_2_4, first_file):
    add_files(heading)
    if not IS_2_3:
        Path("/etc/dovecot/conf.d", first_file).unlink()
        add_files(heading_for_2_4)
    run_commands(heading)


def setUpModule():
    add_user("dovecot")
    add_user("dovenull")
    run_shell("""cd /usr/share/dovecot
           cp dovecot.conf /etc/dovecot/
           cp conf.d/*.conf /etc/dovecot/conf.d/
           rm /etc/dovecot/conf.d/10-auth.conf /etc/dovecot/conf.d/10-ssl.conf""")
    append_text("/etc/dovecot/local.conf",
                LOCAL_SETTINGS + (USERS_IN_2_3 if IS_2_3 else USERS_IN_2_4))
    apply_recipe("spamc")
    apply_recipe_for_version("Dovecot", "Dovecot 2.4", "95-hamlet.conf")


class DovecotTest(HamletTest):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(Daemon("dovecot", "dovecot -F", 143).stop)

    def deliver(self, message):
        with smtplib.LMTP("127.0.0.1", 24, "client.example.org") as lmtp:
            lmtp.sendmail("bob@example.org", "ann", convert_to_crlf(message))


class ImapTest(DovecotTest):
    def setUp(self):
        super().setUp()
        self.imap = self.enterContext(imaplib.IMAP4("127.0.0.1"))
        self.imap.login("ann", "secret")
        for mailbox in ("Junk", "Trash", "Spam", "LearnSpam", "LearnHam"):
            self.imap.create(mailbox)


class Imapsieve(ImapTest):
    def move_message(self, source, target):
        """Dovecot has run the scripts by the time that it replies."""
        self.assertEqual(self.imap.select(source), ("OK", [b"1"]))
        self.assertEqual(self.imap.uid("MOVE", "1:*", target)[0], "OK")
        self.assertEqual(self.imap.select(target), ("OK", [b"1"]))

    def test_moving_into_junk_trains_spam_and_moving_out_trains_ham(self):
        self.deliver(run_shell("spamc", HAM))
        self.move_message("INBOX", "Junk")
        self.assertEqual(self.get_new_sample_counts(), {"ham": 0, "spam": 1})
        self.move_message("Junk", "INBOX")
        self.assertEqual(self.get_new_sample_counts(), {"ham": 1, "spam": 0})
        self.assertIn(b"already", run_shell("spamc -L ham", HAM))

    def test_a_client_that_moves_by_appending_trains_spam(self):
        self.imap.append("Junk", None, None, SPAM)
        self.assertEqual(self.get_new_sample_counts(), {"ham": 0, "spam": 1})

    def test_spam_is_filed_and_emptying_junk_trains_nothing(self):
        self.deliver(run_shell("spamc", SPAM))
        self.move_message("Junk", "Trash")
        self.assertEqual(self.get_new_sample_counts(), {"ham": 0, "spam": 0})

    def test_a_move_trains_the_personal_model_when_user_models_are_enabled(self):
        self.restart_hamlet("--spamd-user-models")
        self.deliver(HAM)
        self.move_message("INBOX", "Junk")
        self.assertEqual(get_json("/v1/model?model=ann")["messages"], {"ham": 0, "spam": 1})
        self.assertEqual(self.get_new_sample_counts(), {"ham": 0, "spam": 0})

    def test_a_large_message_is_learned(self):
        self.deliver(add_attachment(HAM, 2_000_000))
        self.move_message("INBOX", "Junk")
        self.assertEqual(self.get_new_sample_counts(), {"ham": 0, "spam": 1})

    def test_a_move_works_while_hamlet_is_down(self):
        self.hamlet.stop()
        self.deliver(SPAM)
        self.move_message("INBOX", "Junk")


class Isbg(ImapTest):
    def run_isbg(self, expected_status=0):
        apply_recipe("isbg", user="ann")
        run_shell("sh isbg.sh --noninteractive --nossl --imappasswd secret", user="ann",
                  expected_status=expected_status)

    def get_subjects(self, mailbox):
        self.imap.select(mailbox)
        _, parts = self.imap.uid("FETCH", "1:*", "BODY.PEEK[]")
        return [get_field_values(part[1], "Subject") for part in parts if isinstance(part, tuple)]

    def test_spam_leaves_the_inbox_once_hamlet_is_up(self):
        self.deliver(HAM)
        self.deliver(SPAM)
        self.hamlet.stop()
        self.run_isbg(expected_status=69)
        self.assertEqual(len(self.get_subjects("INBOX")), 2)
        self.start_hamlet()
        self.run_isbg()
        self.assertEqual(self.get_subjects("INBOX"), [get_field_values(HAM, "Subject")])
        self.assertEqual(self.get_subjects("Spam"), [get_field_values(SPAM, "Subject")])

    def test_two_mailboxes_train(self):
        self.imap.append("LearnSpam", None, None, SPAM)
        self.imap.append("LearnHam", None, None, HAM)
        self.run_isbg()
        self.assertEqual(self.get_new_sample_counts(), {"ham": 1, "spam": 1})
        self.assertEqual(self.get_subjects("INBOX"), [get_field_values(HAM, "Subject")])


class SieveFilter(DovecotTest):
    @classmethod
    def setUpClass(cls):
        apply_recipe_for_version("Sieve", "Sieve in Dovecot 2.4", "96-hamlet-filter.conf")
        cls.addClassCleanup(Path("/etc/dovecot/conf.d/96-hamlet-filter.conf").unlink)
        super().setUpClass()

    def test_mail_is_tagged_and_filed(self):
        for sent, mailbox, flag in ((SPAM, "Maildir/.Junk", "YES"), (HAM, "Maildir", "NO")):
            self.deliver(sent)
            self.assertEqual(get_field_values(pop_delivery(self.home / mailbox), "X-Spam-Flag"),
                             [flag])

    def test_mail_is_delivered_while_hamlet_is_down(self):
        self.hamlet.stop()
        self.deliver(SPAM)
        self.assertEqual(get_body(pop_delivery(self.home / "Maildir")), get_body(SPAM))
