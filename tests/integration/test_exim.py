from hamlet import HAM, SPAM, HamletTest
from host import Daemon, add_user, append_text, run_shell
from mail import MailServerTests, get_field_values
from recipes import apply_recipe

DEBCONF_ANSWERS = """
dc_eximconfig_configtype='local'
dc_other_hostnames='mail.example.org'
dc_local_interfaces='127.0.0.1'
dc_minimaldns='true'
dc_use_split_config='false'
dc_localdelivery='maildir_home'
CFILEMODE='644'
"""


def setUpModule():
    add_user("Debian-exim")
    append_text("/etc/exim4/update-exim4.conf.conf", DEBCONF_ANSWERS)
    append_text("/etc/aliases", "")
    apply_recipe("Exim")
    run_shell("""echo mail.example.org >/etc/mailname
           install -d -o Debian-exim /var/spool/exim4 /var/log/exim4 /run/exim4
           update-exim4.conf""")


class Exim(MailServerTests, HamletTest):
    @classmethod
    def setUpClass(cls):
        cls.addClassCleanup(Daemon("exim", "exim4 -bdf", 25).stop)

    def test_forged_verdicts_are_removed_while_hamlet_is_down(self):
        self.hamlet.stop()
        self.assertEqual(get_field_values(self.deliver(b"X-Spam-Flag: YES\n" + HAM), "X-Spam-Flag"),
                         [])

    def test_the_score_has_its_own_header(self):
        delivered = self.deliver(SPAM)
        [score] = get_field_values(delivered, "X-Spam-Score")
        self.assertIn(f" score={score} ", get_field_values(delivered, "X-Spam-Status")[0])
