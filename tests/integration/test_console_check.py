import re
from decimal import Decimal

from selenium.webdriver.common.keys import Keys

from browser import HAM, SAMPLE, SPAM, BrowserTest


class Check(BrowserTest):
    def get_weights(self):
        return [Decimal(text.replace("−", "-")) for text in self.get_texts("#waterfall td.weight")]

    def assert_shows(self, reply):
        self.wait_for_text("#verdict", reply["verdict"].capitalize())
        self.wait_until_idle()
        *steps, posterior = self.get_weights()
        self.assertEqual(sum(steps), posterior)
        self.assertEqual(posterior, round(Decimal(reply["log_odds"]), 3))
        explanation = reply["explanation"]
        terms = [explanation["prior"], explanation["baseline"]]
        terms += [token["weight"] for token in explanation["tokens"]]
        self.assertEqual(steps[:-1], [round(Decimal(term), 3) for term in terms])
        self.assertAlmostEqual(float(steps[-1]), explanation["other"], delta=0.01)
        self.assertEqual(self.get_texts(".token"),
                         [token["token"] for token in explanation["tokens"]])
        shown = re.search(r"[\d.]+", self.find_element("#probability").text)[0]
        self.assertAlmostEqual(float(shown), 100 * reply["probability"], delta=0.5)

    def test_the_waterfall_adds_up_and_follows_the_slider(self):
        self.start_server(HAMLET_PRIOR="0.35")
        self.open_console()
        self.check_message(SPAM)
        self.assert_shows(self.call_api("v1/classify?explain=10", SPAM.encode()))
        self.wait_for_text("#base-rate-value", "35%")
        verdicts = set()
        for keys, prior in ((Keys.LEFT * 3, 0.1), (Keys.HOME, 0.001), (Keys.END, 0.999)):
            self.find_element("#base-rate").send_keys(keys)
            self.assert_shows(self.call_api(f"v1/classify?explain=10&prior={prior}", SPAM.encode()))
            verdicts.add(self.find_element("#verdict").text)
        self.assertGreater(len(verdicts), 1)

    def test_bare_text_is_checked_and_an_edit_clears_the_verdict(self):
        self.start_server()
        self.open_console()
        text = "Claim your free prize 無料"
        self.check_message(text)
        self.assert_shows(self.call_api("v1/classify?explain=10", text.encode()))
        self.find_element("#message").send_keys("!")
        self.assertEqual(self.get_texts("#result"), [])

    def test_a_dropped_file_keeps_its_bytes_through_learning_and_forgetting(self):
        self.start_server()
        self.open_console()
        mail = "Subject: a\nContent-Type: text/plain; charset=shift_jis\n\n無料です\n".encode("sjis")
        self.drop_files("#message", self.write_file("japanese.eml", mail))
        self.wait_for_text("#message-file-name", "japanese.eml")
        self.wait_for_text("#result", "Why")
        for button, outcome, ham, spam in (("#learn-ham", "Learned as ham", 13, 12),
                                           ("#learn-spam", "Relabelled as spam", 12, 13),
                                           ("#learn-spam", "Already learned", 12, 13),
                                           ("#forget", "Forgotten", 12, 12),
                                           ("#forget", "had not learned", 12, 12)):
            self.find_element(button).click()
            self.wait_for_text("#training-outcome", outcome)
            self.assertEqual(self.call_api("v1/model")["messages"], {"ham": ham, "spam": spam})
            self.assertEqual(self.call_api("v1/forget?dry_run", mail)["forgotten"], ham + spam - 24)
            self.assert_shows(self.call_api("v1/classify?explain=10", mail))

    def test_the_explanation_names_the_message_and_sums_the_evidence_by_kind(self):
        self.start_server(HAMLET_SPAM_CUTOFF="0.9")
        self.open_console()
        mail = re.sub("(?m)^From: .*<", "From: =?utf-8?q?Andr=C3=A9?= <", SPAM)
        mail = mail.replace("URGENT:", "=?iso-8859-1?q?Dr=E4ngend?=")
        self.check_message(mail)
        for fact in ("André <", "Drängend", "Ham up to 20%, spam from 90%", "Not yet"):
            self.wait_for_text("#facts dd", fact)
        tokens = self.call_api("v1/classify?explain=all", mail.encode())["explanation"]["tokens"]
        shown = dict(zip(self.get_texts("#kinds th"), self.get_texts("#kinds .weight")))
        self.assertEqual(len(shown), 5)
        for kind, scopes in (("Subject", "subject"), ("Links", ("link to:", "link path:")),
                             ("Sender", ("from", "reply-to", "return-path"))):
            weight = sum(term["weight"] for term in tokens if term["token"].startswith(scopes))
            self.assertAlmostEqual(float(shown[kind].replace("−", "-")), weight, delta=0.051)
        self.find_element("#learn-spam").click()
        self.wait_for_text("#facts dd", "As spam")

    def test_the_slider_resets_for_each_message(self):
        self.start_server()
        self.open_console()
        self.check_message(SPAM)
        self.wait_for_text("#verdict", "Spam")
        self.find_element("#base-rate").send_keys(Keys.HOME)
        self.wait_for_text("#verdict-note", "the base rate that you chose")
        self.check_message(SPAM + "Again")
        self.wait_for_text("#verdict", "Spam")
        self.assertEqual(self.get_texts("#base-rate-value"), ["50%"])

    def test_a_domain_mismatch_is_not_blamed_on_the_cutoffs(self):
        self.start_server()
        foreign = re.sub("(?m)^To: .*", "To: ann@other-site.net", SPAM)
        for number in range(30):
            self.call_api("v1/classify", f"{foreign}{number}".encode())
        self.wait_until(lambda: "reason" in self.call_api("v1/classify", foreign.encode()),
                        "the drift check")
        self.open_console()
        self.check_message(foreign)
        self.wait_for_text("#verdict", "Unsure")
        self.wait_for_text("#verdict-note", "no ham for the domains")
        self.assertNotIn("cut-offs", self.find_element("#verdict-note").text)

    def test_a_paste_replaces_a_file(self):
        self.start_server()
        self.open_console()
        self.find_element("#message").click()
        self.paste_text(HAM)
        self.find_element("#message").send_keys(Keys.CONTROL, "a", "c")
        for focus in ("#message", "#check-submit"):
            self.find_element("#message-file").send_keys(str(SAMPLE / "unseen-spam.eml"))
            self.wait_for_text("#verdict", "Spam")
            self.find_element(focus).send_keys(Keys.CONTROL, "v")
            self.assertEqual(self.find_element("#message").get_property("value"), HAM)
            self.assertEqual(self.find_element("#message-file-name").text, "")
            self.find_element("#check-submit").click()
            self.wait_for_text("#verdict", "Ham")

    def test_input_that_is_not_one_message_gets_no_verdict(self):
        self.expected_statuses = [400, 415]
        self.start_server()
        self.open_console()
        pdf = b"%PDF-1.7\n1 0 obj\n"
        self.drop_files("#message", self.write_file("bill.pdf", pdf))
        self.wait_for_text("#check-error", "bill.pdf is not mail.")
        self.assertEqual(self.get_texts("#result"), [])
        self.assertIn("verdict", self.call_api("v1/classify", pdf))
        self.drop_files("#message", SAMPLE / "ham.mbox")
        self.wait_for_text("#check-error", "Check one at a time")

    def test_a_double_click_trains_once(self):
        self.start_server()
        self.open_console()
        self.check_message(SPAM)
        self.wait_for_text("#verdict", "Spam")
        for button, outcome in (("#learn-spam", "Learned as spam."), ("#forget", "Forgotten.")):
            self.find_element(button).click()
            self.wait_for_text("#training-outcome", outcome)
            self.wait_until_idle()
            self.send_second_click(button)
            self.wait_until_idle()
            self.assertEqual(self.get_texts("#training-outcome"), [outcome])

    def test_a_slow_reply_shows_as_running_and_stays_with_its_message(self):
        self.start_server()
        proxy = self.start_proxy()
        proxy.delayed_path = "v1/classify"
        self.browser.get(proxy.url)
        self.check_message(SPAM)
        self.wait_for_text("#verdict-note", "Checking…")
        proxy.release.set()
        self.wait_for_text("#verdict", "Spam")

        proxy.delayed_path = "v1/train"
        proxy.release.clear()
        self.find_element("#learn-spam").click()
        self.find_element("#learn-ham").click()
        self.check_message(HAM)
        self.wait_for_text("#verdict", "Ham")
        proxy.release.set()
        self.wait_until_idle()
        self.assertEqual(self.find_element("#training-outcome").text, "")
        self.assertEqual(self.call_api("v1/model")["messages"], {"ham": 12, "spam": 13})
