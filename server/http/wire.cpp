#include "server/http/wire.hpp"

#include <array>
#include <ctime>
#include <limits>
#include <utility>

#include <boost/beast/http/basic_parser.hpp>
#include <boost/beast/http/status.hpp>
#include <boost/version.hpp>

#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "server/http/problem.hpp"

namespace hamlet::http {
namespace {

namespace beast = boost::beast;
using beast::error_code;
using beast::http::field;

std::string_view get_current_date() {
  thread_local std::time_t formatted = 0;
  thread_local std::array<char, 32> text{};
  if (const std::time_t now = std::time(nullptr); std::exchange(formatted, now) != now) {
    std::tm utc{};
    std::strftime(text.data(), text.size(), "%a, %d %b %Y %T GMT", gmtime_r(&now, &utc));
  }
  return text.data();
}

}  // namespace

/// A Beast parser that stores only the fields of RequestHead, and never copies the body.
class RequestParser::Parser final : public beast::http::basic_parser<true> {
 public:
  Parser() {
    header_limit(max_head_bytes);
    body_limit(std::numeric_limits<std::uint64_t>::max());
  }

  Step parse(std::string_view input) {
    const bool in_head = !is_header_done();
    // Beast fails an assertion if it gets fewer than five bytes of the last chunk twice.
    if (!in_head && chunked() && input.starts_with('0') && input.size() < 5) return {};
    error_code error;
    const std::size_t consumed = put(boost::asio::buffer(input), error);
    if (error == beast::http::error::need_more) error.clear();
    // Beast applies its limit per call, and not at all to a chunk's size line.
    if (in_head) head_bytes_ += consumed;
    if (error == beast::http::error::header_limit || head_bytes_ > max_head_bytes ||
        (!error && consumed == 0 && input.size() > max_head_bytes)) {
      throw Error(ErrorCode::headers_too_large,
                  format_text("The request header exceeds {} KiB. Send the message as the "
                              "body.",
                              max_head_bytes / 1024));
    }
    if (error) {
      throw Error(ErrorCode::protocol_error,
                  format_text("This is not valid HTTP/1.1: {}.", error.message()));
    }
    if (in_head && is_header_done()) check_transfer_coding();
    return {consumed, std::exchange(chunk_, {})};
  }

  const RequestHead& get_head() const { return head_; }

 private:
  void check_transfer_coding() const {
    if (!transfer_coding_.empty() && !ascii::equals(transfer_coding_, "chunked")) {
      throw Error(ErrorCode::unsupported_transfer_encoding,
                  "The only supported Transfer-Encoding is chunked.");
    }
  }

  std::string* find_field_storage(field name, std::string_view raw_name) {
    switch (name) {
      case field::authorization:
        return &head_.authorization;
      case field::content_encoding:
        return &head_.content_coding;
      case field::content_type:
        return &head_.content_type;
      case field::host:
        return &head_.host;
      case field::origin:
        return &head_.origin;
      case field::transfer_encoding:
        return &transfer_coding_;
      default:
        if (ascii::equals(raw_name, "password")) return &head_.password;
        return ascii::equals(raw_name, "sec-fetch-site") ? &head_.fetch_site : nullptr;
    }
  }

  void on_request_impl(beast::http::verb /*known*/, beast::string_view method,
                       beast::string_view target, int version, error_code& /*error*/) override {
    head_.method = method;
    head_.target = target;
    head_.is_http_1_0 = version == 10;
  }

  void on_field_impl(field name, beast::string_view raw_name, beast::string_view value,
                     error_code& /*error*/) override {
    if (name == field::expect) {
      head_.expects_continue = !head_.is_http_1_0 && ascii::equals(value, "100-continue");
    } else if (std::string* stored = find_field_storage(name, raw_name)) {
      // A repeated field is a list (RFC 9110, 5.3), so neither copy can hide the other.
      if (!stored->empty()) *stored += ", ";
      *stored += value;
    }
  }

#if BOOST_VERSION >= 109000
  void on_trailer_field_impl(field /*name*/, beast::string_view /*as_written*/,
                             beast::string_view /*value*/, error_code& /*error*/) override {}
#endif

  void on_header_impl(error_code& /*error*/) override {
    if (!chunked()) head_.content_length = content_length().value_or(0);
    head_.keep_alive = keep_alive();
  }

  std::size_t on_body_impl(beast::string_view body, error_code& /*error*/) override {
    chunk_ = body;
    return body.size();
  }

  std::size_t on_chunk_body_impl(std::uint64_t /*remaining*/, beast::string_view body,
                                 error_code& error) override {
    return on_body_impl(body, error);
  }

  void on_response_impl(int /*status*/, beast::string_view /*reason*/, int /*version*/,
                        error_code& /*error*/) override {}
  void on_body_init_impl(const boost::optional<std::uint64_t>& /*length*/,
                         error_code& /*error*/) override {}
  void on_chunk_header_impl(std::uint64_t /*size*/, beast::string_view /*extensions*/,
                            error_code& /*error*/) override {}
  void on_finish_impl(error_code& /*error*/) override {}

  RequestHead head_;
  std::string transfer_coding_;
  std::size_t head_bytes_ = 0;
  std::string_view chunk_;
};

RequestParser::RequestParser() : parser_(std::make_unique<std::optional<Parser>>(std::in_place)) {}
RequestParser::~RequestParser() = default;

void RequestParser::start_request() { parser_->emplace(); }
RequestParser::Step RequestParser::parse(std::string_view input) {
  return (*parser_)->parse(input);
}
bool RequestParser::has_head() const { return (*parser_)->is_header_done(); }
bool RequestParser::is_done() const { return (*parser_)->is_done(); }
const RequestHead& RequestParser::get_head() const { return (*parser_)->get_head(); }

std::string format_reply_head(const Reply& reply, const Framing& framing) {
  std::string text = format_text(
      "HTTP/1.1 {} {}\r\nDate: {}\r\nContent-Type: {}\r\n"
      "X-Content-Type-Options: nosniff\r\n{}",
      reply.status, get_reason_phrase(reply.status), get_current_date(), reply.content_type,
      reply.fields);
  if (framing.content_length) {
    append_text(text, "Content-Length: {}\r\n", *framing.content_length);
  } else if (!framing.is_http_1_0) {
    text += "Transfer-Encoding: chunked\r\n";
  }
  if (!framing.keep_alive || framing.is_http_1_0) {
    append_text(text, "Connection: {}\r\n", framing.keep_alive ? "keep-alive" : "close");
  }
  text += "\r\n";
  return text;
}

std::string_view get_reason_phrase(int status) {
  return beast::http::obsolete_reason(static_cast<beast::http::status>(status));
}

}  // namespace hamlet::http
