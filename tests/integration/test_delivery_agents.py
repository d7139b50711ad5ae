from hamlet import HAM, SPAM, HamletTest
from host import run_shell
from mail import get_body, get_field_values, pop_delivery
from recipes import apply_recipe


class DeliveryAgentTests:
    def setUp(self):
        super().setUp()
        run_shell("maildirmake.maildrop Maildir; maildirmake.maildrop -f Junk Maildir", user="ann")
        apply_recipe(self.recipe, user="ann")

    def deliver(self, message, mailbox):
        run_shell(self.command, message, user="ann")
        delivered = pop_delivery(self.home / mailbox)
        self.assertEqual(get_body(delivered).rstrip(), get_body(message).rstrip())
        return get_field_values(delivered, "X-Spam-Flag")

    def test_mail_is_tagged_and_filed(self):
        self.assertEqual(self.deliver(SPAM, "Maildir/.Junk"), ["YES"])
        self.assertEqual(self.deliver(HAM, "Maildir"), ["NO"])

    def test_mail_is_delivered_while_hamlet_is_down(self):
        self.hamlet.stop()
        self.assertEqual(self.deliver(SPAM, "Maildir"), [])


class Procmail(DeliveryAgentTests, HamletTest):
    recipe = "procmail"
    command = "procmail DEFAULT=Maildir/ .procmailrc"


class Maildrop(DeliveryAgentTests, HamletTest):
    recipe = "maildrop"
    command = "chmod 600 .mailfilter; echo 'to Maildir/' >>.mailfilter; maildrop"
