#include "server/http/problem.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/common/log.hpp"
#include "server/http/wire.hpp"
#include "server/service/json.hpp"

namespace hamlet::http {
namespace {

struct ProblemType {
  ErrorCode code;
  int status;
  std::string_view fields{};  ///< As in Reply.
  std::string_view hint{};    ///< Appended to the error's message.
  bool is_storage_failure = false;
};

constexpr ProblemType make_storage_problem_type(ErrorCode code, int status) {
  return {code, status, "Retry-After: 10\r\n", "", true};
}

/// openapi.json lists these codes.
constexpr auto problem_types = std::to_array<ProblemType>({
    {ErrorCode::invalid_argument, 400},
    {ErrorCode::unknown_parameter, 400},
    {ErrorCode::invalid_input, 400},
    {ErrorCode::truncated_input, 400},
    {ErrorCode::file_not_found, 400},
    {ErrorCode::protocol_error, 400},
    {ErrorCode::label_conflict, 400, "", " Send it to /v1/train to use each message's own label."},
    {ErrorCode::missing_label, 400, "",
     " Send it to /v1/train/spam or /v1/train/ham to give all of it one label."},
    {ErrorCode::multiple_messages, 400, "", " Send a corpus to /v1/classify/batch."},
    {ErrorCode::unauthorized, 401, "WWW-Authenticate: Bearer\r\n"},
    {ErrorCode::invalid_token, 401, "WWW-Authenticate: Bearer error=\"invalid_token\"\r\n"},
    {ErrorCode::forbidden, 403},
    {ErrorCode::not_found, 404},
    {ErrorCode::unknown_route, 404},
    {ErrorCode::method_not_allowed, 405},  // Exchange adds Allow, which depends on the path.
    {ErrorCode::request_timeout, 408},
    {ErrorCode::model_not_ready, 409},
    {ErrorCode::too_large, 413},
    {ErrorCode::unsupported_format, 415},
    {ErrorCode::unsupported_content_encoding, 415, "Accept-Encoding: identity\r\n"},
    {ErrorCode::headers_too_large, 431},
    {ErrorCode::unsupported_transfer_encoding, 501},
    {ErrorCode::busy, 503, "Retry-After: 1\r\n", " Retry in a second."},
    make_storage_problem_type(ErrorCode::storage_unavailable, 503),
    make_storage_problem_type(ErrorCode::invalid_database, 503),
    make_storage_problem_type(ErrorCode::empty_database, 503),
    make_storage_problem_type(ErrorCode::io_error, 503),
    make_storage_problem_type(ErrorCode::disk_full, 507),
    make_storage_problem_type(ErrorCode::spool_full, 507),
});

/// `extension` is empty, or a JSON object whose members are added to the document.
Reply format_problem(const ProblemType& type, std::string detail, std::string_view extension = {}) {
  detail += type.hint;
  std::string body =
      format_text(R"({{"type":"about:blank","title":"{}","status":{},"code":"{}","detail":{})",
                  get_reason_phrase(type.status), type.status, get_name(type.code),
                  service::format_json_string(detail));
  body += extension.empty() ? "}\n" : format_text(",{}\n", ascii::trim(extension).substr(1));
  return {.status = type.status,
          .content_type = "application/problem+json",
          .body = std::move(body),
          .fields = std::string(type.fields)};
}

}  // namespace

Reply make_problem_reply(const Error& error) {
  const auto* type = std::ranges::find(problem_types, error.get_code(), &ProblemType::code);
  if (type == problem_types.end()) {
    log::error("request_failed", {{"cause", error.what()}});
    return format_problem({ErrorCode::internal_error, 500},
                          "Internal server error. See the server's log for the cause.");
  }
  if (type->is_storage_failure) log::error("storage_failed", {{"cause", error.what()}});
  return format_problem(*type, format_sentence(error), error.get_details());
}

std::string quote_text(std::string_view text) {
  constexpr std::size_t max_bytes = 100;
  return format_text("'{}{}'", text.substr(0, max_bytes), text.size() > max_bytes ? "..." : "");
}

}  // namespace hamlet::http
