from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from browser import HAM, SPAM, BrowserTest

AMBIGUOUS_MAIL = "From: bob@example.com\nSubject: <b>Hello</b>\n\nHello\n"


class History(BrowserTest):
    def classify_messages(self, *mails):
        replies = [self.call_api("v1/classify", mail.encode()) for mail in mails]
        self.wait_until(lambda: self.call_api("v1/verdicts")["total"] == len(mails), "the history")
        return replies

    def get_verdicts(self):
        self.wait_until_idle()
        return self.get_texts("#verdicts strong")

    def test_verdicts_are_searched_filtered_and_corrected(self):
        self.expected_statuses = [401]
        self.start_server(HAMLET_TOKEN="secret")
        self.classify_messages(AMBIGUOUS_MAIL, HAM, SPAM)
        self.browser.get(self.url + "#history")
        self.wait_for_text("dialog", "needs a token")
        self.press_keys("secret", Keys.ENTER)
        self.wait_for_text("#verdicts-total", "3 of 3")
        self.assertEqual(self.get_texts("#history-private"), [])
        self.wait_for_text("#verdicts li:first-child", "URGENT")
        order = Select(self.find_element("[name=least_sure]"))
        order.select_by_visible_text("Least confident first")
        self.wait_for_text("#verdicts li:first-child", "<b>Hello</b>")
        order.select_by_index(0)
        self.find_element("#verdicts-filters input").send_keys("urgent")
        self.assertEqual(self.get_verdicts(), ["Spam"])

        self.find_element("#verdicts button").click()
        self.wait_for_text("#verdicts", "Learned as ham")
        self.assertEqual(self.call_api("v1/model")["messages"], {"ham": 13, "spam": 12})
        Select(self.find_element("#verdicts-filters [name=verdict]")).select_by_value("ham")
        self.wait_for_text("#verdicts-total", "No verdict matches")
        self.open_console("#check")
        self.wait_until(lambda: self.call_api("v1/verdicts/daily")["days"][-1]["corrected"]["ham"],
                        "a count")
        self.go_to_page("history")
        self.wait_until_idle()
        self.find_element("#daily > :last-child summary").click()
        self.assertEqual(self.get_texts("#daily td")[-2:], ["1", "0"])

    def test_without_a_token_it_says_how_to_see_senders(self):
        self.start_server()
        [reply] = self.classify_messages(SPAM)
        self.open_console("#history")
        self.wait_for_text("#history-private", "HAMLET_TOKEN")
        self.wait_for_text("#verdicts", reply["id"])
