"""Tests of the whole console. Each page has its own test file."""

from urllib.parse import quote

from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.select import Select

from browser import HAM, SAMPLE, SPAM, BrowserTest

# Also valid as a file name and a model name: it has no spaces or slashes.
SCRIPT = "<svg><script>alert(1)<img&src=x&onerror=alert(2)>"


class Console(BrowserTest):
    def test_an_empty_model_leads_through_training_to_a_verdict(self):
        self.start_server(trained=False)
        self.open_console("#model")
        self.wait_for_text("#first-steps", "10 more ham and 10 more spam")
        self.wait_for_text("#model-size", "Not ready")
        self.go_to_page("check")
        self.check_message(SPAM)
        self.wait_for_text("#verdict-note", "No verdict until")

        self.find_element("#first-steps [href='#train']").click()
        self.wait_for_text("h1", "Train")
        self.drop_files(".zone.ham", SAMPLE / "ham.mbox")
        self.wait_for_text("#uploads", "12 learned")
        self.wait_for_text("#first-steps", "learned 10 more spam")
        self.find_element("#train-spam").send_keys(str(SAMPLE / "spam.mbox"))
        self.wait_until(lambda: not self.get_texts("#first-steps"), "the first steps to be hidden")
        self.go_to_page("check")
        self.wait_for_text("#verdict", "Spam")

    def test_script_in_user_input_is_shown_as_text(self):
        self.expected_statuses = [404]
        self.start_server()
        self.open_console()
        self.find_element("#model-new").click()
        self.press_keys(SCRIPT.upper(), Keys.ENTER)
        self.wait_for_text("#model-choice", SCRIPT)
        self.go_to_page("model")
        self.wait_for_text("#model-status", "no training samples yet")
        self.browser.back()
        self.wait_for_text("h1", "Check")
        mail = SPAM.replace("URGENT:", SCRIPT).replace("Dear friend,", SCRIPT)
        mail = mail.replace("14@jackpot.example", "img/src=x/onerror=alert@example.org")
        self.drop_files("#message", self.write_file(f"{SCRIPT}.eml", mail.encode()))
        self.wait_for_text("#message-file-name", SCRIPT)
        self.wait_for_text("#result", "Why")
        self.assertIn(f"Subject: {SCRIPT}", self.find_element("#message").get_property("value"))
        self.find_element("#learn-ham").click()
        self.wait_for_text("#training-outcome", "Learned as ham")
        Select(self.find_element("#token-count")).select_by_visible_text("100")
        self.wait_for_text(".token", "< script")

        self.go_to_page("train")
        rows = f"label,text\nspam,you have won\n{SCRIPT},hello there\n"
        self.drop_files(".zone:last-child", self.write_file(f"{SCRIPT}.csv", rows.encode()))
        self.wait_for_text("#uploads h2", SCRIPT)
        self.wait_for_text(".skipped", SCRIPT)
        self.go_to_page("model")
        self.wait_for_text("#model-name", SCRIPT)
        self.wait_for_text("#mislabel-candidates", "onerror=alert")
        self.assertEqual(self.call_api(f"v1/model?model={quote(SCRIPT)}")["messages"]["ham"], 1)
        Select(self.find_element("#model-choice")).select_by_index(0)
        self.wait_for_text("#model-size", "12")
        self.wait_until_idle()
        self.assertEqual(self.browser.execute_script("return document.scripts.length"), 1)

    def test_the_browser_refuses_to_parse_markup(self):
        self.start_server(trained=False)
        self.open_console()
        with self.assertRaisesRegex(Exception, "TrustedHTML"):
            self.browser.execute_script("document.body.innerHTML = '<b>'")
        self.assertIn("Trusted", str(self.browser.get_log("browser")))

    def test_the_token_is_requested_and_stored_for_the_tab(self):
        self.expected_statuses = [401, 403]
        self.start_server(HAMLET_TOKEN="full-secret", HAMLET_CLASSIFY_TOKEN="classify-secret")
        self.browser.get(self.url + "#model")
        self.wait_for_text("dialog", "needs a token")
        self.press_keys("wrong", Keys.ENTER)
        self.wait_for_text("#token-error", "rejected")
        self.press_keys(" full-secret ", Keys.ENTER)
        self.wait_for_text("#model-size", "Ready")
        self.browser.refresh()
        self.wait_for_text("#model-size", "Ready")
        stored = "return localStorage.length + document.cookie.length"
        self.assertEqual(self.browser.execute_script(stored), 0)

        self.find_element("#token-forget").click()
        self.wait_for_text("dialog", "needs a token")
        self.press_keys("classify-secret", Keys.ENTER)
        self.wait_for_text("#model-error", "can only check")
        self.open_console("#check")
        self.wait_for_text("h1", "Check")
        self.check_message(HAM)
        self.wait_for_text("#verdict", "Ham")

    def tab_to(self, selector):
        for _ in range(30):
            self.press_keys(Keys.TAB)
            if self.browser.switch_to.active_element == self.find_element(selector):
                ring = "return getComputedStyle(arguments[0].closest('label') ?? arguments[0])"
                style = self.browser.execute_script(f"{ring}.outlineStyle",
                                                    self.find_element(selector))
                return self.assertEqual(style, "solid")
        self.fail(f"Tab never reaches {selector}.")

    def test_the_console_works_with_the_keyboard_alone(self):
        self.start_server()
        self.open_console()
        self.tab_to("#message")
        self.paste_text(SPAM)
        self.tab_to("#check-submit")
        self.press_keys(Keys.ENTER)
        self.wait_for_text("#verdict", "Spam")
        self.tab_to("#learn-ham")
        self.press_keys(Keys.SPACE)
        self.wait_for_text("#training-outcome", "Learned as ham")
        self.tab_to("#base-rate")
        self.press_keys(Keys.LEFT)
        self.wait_for_text("#waterfall", "Prior: 40%")
        for page, control in (("train", "#train-labelled"),
                              ("model", "#mislabel-candidates button")):
            self.tab_to(f"nav [href='#{page}']")
            self.press_keys(Keys.ENTER)
            self.wait_until(lambda: self.get_texts(f"#{page}-page"), page)
            self.wait_until_idle()
            self.tab_to(control)
        self.press_keys(Keys.ENTER)
        self.wait_for_text("#mislabel-candidates", "Relabelled as spam")
        self.wait_until_idle()

    def test_the_layout_fits_a_phone_and_has_two_color_schemes(self):
        self.emulate_phone()
        self.start_server()
        self.open_console()
        self.check_message(SPAM)
        self.wait_for_text("#verdict", "Spam")
        for page in ("check", "history", "train", "undo", "senders", "model"):
            self.open_console(f"#{page}")
            self.wait_until(lambda: self.get_texts(f"#{page}-page"), page)
            self.wait_until_idle()
            self.assertEqual(self.find_element("html").get_property("scrollWidth"), 360, page)

        backgrounds = set()
        for scheme in ("dark", "light"):
            self.browser.execute_cdp_cmd("Emulation.setEmulatedMedia", {
                "features": [{"name": "prefers-color-scheme", "value": scheme}]})
            backgrounds.add(self.find_element("body").value_of_css_property("background-color"))
        self.assertEqual(len(backgrounds), 2)

    def test_errors_are_cleared_when_the_server_recovers(self):
        self.has_outage = True
        self.start_server()
        proxy = self.start_proxy()
        self.browser.get(proxy.url + "#train")
        self.wait_until_idle()
        proxy.is_down = True
        self.go_to_page("check")
        self.wait_for_text("#models-error", "connection failed")
        self.check_message(SPAM)
        self.wait_for_text("#check-error", "connection failed")
        proxy.is_down = False
        self.find_element("#check-submit").click()
        self.wait_for_text("#verdict", "Spam")
        self.wait_until_idle()
        self.assertEqual("".join(self.get_texts(".alert")), "")
