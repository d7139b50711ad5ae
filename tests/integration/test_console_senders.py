from selenium.webdriver.common.keys import Keys

from browser import SPAM, BrowserTest


class Senders(BrowserTest):
    def test_a_rule_overrides_the_model_until_it_is_removed(self):
        self.start_server()
        self.open_console("#senders")
        self.wait_for_text("#rules-total", "No rules yet")
        self.find_element("#rule-sender").send_keys("jackpot.example", Keys.ENTER)
        self.wait_for_text("#rules", "Always ham, for everyone")
        self.go_to_page("check")
        self.check_message(SPAM)
        self.wait_for_text("#verdict", "Ham")
        self.wait_for_text("#verdict-note", "rule on @jackpot.example")
        self.go_to_page("senders")
        self.wait_until_idle()
        self.find_element("#rules button").click()
        self.wait_for_text("#rules-total", "No rules yet")
        self.go_to_page("check")
        self.wait_for_text("#verdict", "Spam")

    def test_a_rule_is_for_the_selected_user_and_an_invalid_one_is_rejected(self):
        self.expected_statuses = [400]
        self.start_server()
        self.open_console("?model=ann#senders")
        self.find_element("#rule-sender").send_keys("bob+x@example.org", Keys.ENTER)
        self.wait_for_text("#rules", "for ann")
        self.assertEqual(self.call_api("v1/senders")["senders"],
                         [{"sender": "bob+x@example.org", "verdict": "ham", "model": "ann"}])
        self.find_element("#rules-filters input").send_keys("carol")
        self.wait_for_text("#rules-total", "No rule matches")
        self.find_element("#rule-sender").send_keys("bob@", Keys.ENTER)
        self.wait_for_text("#rule-error", "address")
