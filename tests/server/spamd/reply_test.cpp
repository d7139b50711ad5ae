#include "server/spamd/reply.hpp"

#include <string>

#include <doctest/doctest.h>

#include "classifier/text/format.hpp"

namespace hamlet::spamd {
namespace {

service::Classification make_classification(Verdict verdict, double margin) {
  service::Classification classification;
  classification.model = "shared";
  classification.verdict = verdict;
  classification.posterior.log_odds = to_log_odds(classification.cutoffs.spam) + margin;
  return classification;
}

std::string render_reply(Command command, unsigned minor_version,
                         const service::MailVerdict& classification,
                         std::string_view message = "") {
  net::BufferQuotas quotas;
  net::Buffer body(quotas);
  const std::string head =
      format_verdict_reply({command, minor_version}, message, classification, body);
  CHECK(head.starts_with("SPAMD/1.1 0 EX_OK\r\n"));
  return head.substr(head.find('\n') + 1).append(body.view());
}

TEST_CASE("spamd reply: the rounded score reaches the threshold only for spam") {
  CHECK(render_reply(Command::check, 5, make_classification(Verdict::spam, 0)) ==
        "Spam: True ; 5.0 / 5.0\r\n\r\n");
  CHECK(render_reply(Command::check, 5, make_classification(Verdict::unsure, -0.001)) ==
        "Spam: False ; 4.9 / 5.0\r\n\r\n");
  CHECK(render_reply(Command::check, 5, make_classification(Verdict::ham, -17)) ==
        "Spam: False ; -12.0 / 5.0\r\n\r\n");
}

TEST_CASE("spamd reply: an unsure verdict stays below the threshold at any log-odds") {
  CHECK(render_reply(Command::symbols, 5, make_classification(Verdict::unsure, 30)) ==
        "Content-length: 13\r\nSpam: False ; 4.9 / 5.0\r\n\r\nHAMLET_UNSURE");
}

TEST_CASE("spamd reply: REPORT in version 1.2 has no Content-length and no message text") {
  service::Classification spam = make_classification(Verdict::spam, 2);
  spam.message_id = "<a>\nBcc: ann@example.org";
  CHECK(render_reply(Command::report, 2, spam, "Subject: hello\n\nBcc: ann@example.org\n") ==
        format_text("Spam: True ; 7.0 / 5.0\r\n\r\n"
                    "Yes, score=7.0 required=5.0 verdict=spam id={} model=shared\n",
                    to_string(spam.id)));
}

TEST_CASE("spamd reply: version 1.2 has only one header") {
  CHECK(render_reply(Command::symbols, 2, std::nullopt) ==
        "Spam: False ; 0.0 / 5.0\r\n\r\nHAMLET_UNSCORED\r\n");
  const std::string processed = render_reply(Command::process, 2, std::nullopt, "A: b\n\nc");
  const std::size_t body = processed.find("X-Spam-Flag");
  CHECK(processed.substr(0, body) ==
        format_text("Content-length: {}\r\n\r\n", processed.size() - body));
}

TEST_CASE("spamd reply: REPORT_IFSPAM has a body only for spam") {
  CHECK(render_reply(Command::report_ifspam, 5, make_classification(Verdict::unsure, -1)) ==
        "Content-length: 0\r\nSpam: False ; 4.0 / 5.0\r\n\r\n");
  const service::Classification spam = make_classification(Verdict::spam, 1);
  CHECK(render_reply(Command::report_ifspam, 5, spam) == render_reply(Command::report, 5, spam));
}

TEST_CASE("spamd reply: HEADERS ends at the first empty line with LF or CRLF") {
  CHECK(render_reply(Command::headers, 4, std::nullopt, "A: b\n\nc\r\n\r\nd")
            .ends_with("\nA: b\n\n"));
  CHECK(render_reply(Command::headers, 4, std::nullopt, "A: b\r\n\r\nc\n\nd")
            .ends_with("\nA: b\r\n\r\n"));
  CHECK(render_reply(Command::headers, 4, std::nullopt, "A: b\n").ends_with("\nA: b\n"));
}

TEST_CASE("spamd reply: an error code selects the status and hides server-side causes") {
  const auto format_code = [](ErrorCode code) { return format_error_reply({code, "Cause."}); };
  CHECK(format_code(ErrorCode::invalid_argument) == "SPAMD/1.1 65 EX_DATAERR Cause.\r\n");
  CHECK(format_code(ErrorCode::busy) == "SPAMD/1.1 75 EX_TEMPFAIL Cause.\r\n");
  CHECK(format_code(ErrorCode::request_timeout) == "SPAMD/1.1 75 EX_TEMPFAIL Cause.\r\n");
  for (const ErrorCode code :
       {ErrorCode::storage_unavailable, ErrorCode::disk_full, ErrorCode::invalid_database,
        ErrorCode::io_error, ErrorCode::spool_full}) {
    CHECK(format_code(code).starts_with("SPAMD/1.1 75 EX_TEMPFAIL "));
    CHECK_FALSE(format_code(code).contains("Cause"));
  }
  CHECK(format_code(ErrorCode::out_of_memory) ==
        "SPAMD/1.1 70 EX_SOFTWARE Internal error. See Hamlet's log.\r\n");
}

}  // namespace
}  // namespace hamlet::spamd
