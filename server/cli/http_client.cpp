#include "server/cli/http_client.hpp"

#include <algorithm>
#include <array>
#include <exception>
#include <utility>

#include <curl/curl.h>
#include <nlohmann/json.hpp>

#include "classifier/limits.hpp"
#include "classifier/text/ascii.hpp"
#include "classifier/text/format.hpp"
#include "storage/shared_library.hpp"

namespace hamlet::cli {
namespace {

constexpr const char* libcurl = "libcurl.so.4";
HAMLET_LOAD_ON_USE(libcurl, curl_easy_cleanup);
HAMLET_LOAD_ON_USE(libcurl, curl_easy_getinfo);
HAMLET_LOAD_ON_USE(libcurl, curl_easy_init);
HAMLET_LOAD_ON_USE(libcurl, curl_easy_perform);
HAMLET_LOAD_ON_USE(libcurl, curl_easy_setopt);
HAMLET_LOAD_ON_USE(libcurl, curl_easy_strerror);
HAMLET_LOAD_ON_USE(libcurl, curl_slist_append);
HAMLET_LOAD_ON_USE(libcurl, curl_slist_free_all);

constexpr std::size_t max_reply_bytes = 2 * max_message_bytes;

std::string normalize_url(std::string url) {
  if ((!url.starts_with("http://") && !url.starts_with("https://")) ||
      url.find_first_of("@?#") != std::string::npos) {
    throw Error(ErrorCode::invalid_argument,
                "--server must be a URL such as http://127.0.0.1:8425 or "
                "https://hamlet.example.org, with no user, password or query.");
  }
  while (url.ends_with('/')) url.pop_back();
  return url;
}

struct PendingReply {
  CURL* easy;
  const HttpClient::LineHandler& handle_line;
  std::string body{};              ///< The part that `handle_line` has not received.
  std::exception_ptr exception{};  ///< Stored, because it must not propagate through libcurl.

  long get_status() const {
    long status = 0;
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
  }
};

std::size_t receive_bytes(char* bytes, std::size_t /*element_size*/, std::size_t size,
                          void* user_data) {
  PendingReply& reply = *static_cast<PendingReply*>(user_data);
  if (reply.body.size() + size > max_reply_bytes) return 0;
  try {
    reply.body.append(bytes, size);
    if (!reply.handle_line || reply.get_status() != 200) return size;
    for (std::size_t end = 0; (end = reply.body.find('\n')) != std::string::npos;) {
      reply.handle_line(std::string_view(reply.body).substr(0, end));
      reply.body.erase(0, end + 1);
    }
    return size;
  } catch (const std::exception&) {
    reply.exception = std::current_exception();
    return 0;
  }
}

std::string_view get_hint(CURLcode result) {
  if (result == CURLE_OPERATION_TIMEDOUT) return "See the server's log, or increase --timeout.";
  if (result == CURLE_PEER_FAILED_VERIFICATION) return "For a private CA, specify --ca-file.";
  return "Check that hamlet serve is running there.";
}

using HeaderList = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

HeaderList make_header_list(const char* field) {
  return {curl_slist_append(nullptr, field), curl_slist_free_all};
}

/// For an error reply that has no `code`.
ErrorCode get_fallback_code(long status) {
  if (status == 403) return ErrorCode::forbidden;
  return status == 404 ? ErrorCode::unknown_route : ErrorCode::invalid_input;
}

}  // namespace

struct HttpClient::CurlHandles {
  template <typename Value>
  void set_option(CURLoption option, Value value) {
    const CURLcode result = curl_easy_setopt(easy.get(), option, value);
    if (result != CURLE_OK) throw Error(ErrorCode::internal_error, curl_easy_strerror(result));
  }

  std::array<char, CURL_ERROR_SIZE> error_message{};
  HeaderList mail_headers = make_header_list("Content-Type: message/rfc822");
  HeaderList corpus_headers = make_header_list("Content-Type: application/octet-stream");
  std::unique_ptr<CURL, void (*)(CURL*)> easy{curl_easy_init(), curl_easy_cleanup};
};

HttpClient::HttpClient(const ClientSettings& settings, const std::string& token)
    : base_url_(normalize_url(settings.url)),
      timeout_seconds_(settings.timeout.count()),
      handles_(std::make_unique<CurlHandles>()) {
  if (!std::ranges::all_of(token, ascii::is_graphic)) {
    throw Error(ErrorCode::invalid_config, "A token must be printable ASCII with no spaces.");
  }
  CurlHandles& curl = *handles_;
  curl.set_option(CURLOPT_ERRORBUFFER, curl.error_message.data());
  curl.set_option(CURLOPT_PROXY, "");
  curl.set_option(CURLOPT_CONNECTTIMEOUT, timeout_seconds_);
  curl.set_option(CURLOPT_LOW_SPEED_LIMIT, 1L);
  curl.set_option(CURLOPT_LOW_SPEED_TIME, timeout_seconds_);
  curl.set_option(CURLOPT_WRITEFUNCTION, receive_bytes);
  if (!settings.ca_file.empty()) {
    curl.set_option(CURLOPT_CAINFO, settings.ca_file.c_str());
    curl.set_option(CURLOPT_CAPATH, nullptr);
  }
  if (!token.empty()) {
    curl.set_option(CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl.set_option(CURLOPT_XOAUTH2_BEARER, token.c_str());
  }
}

HttpClient::~HttpClient() = default;

std::string HttpClient::perform_request(const Request& request, const LineHandler& handle_line) {
  const std::string url = base_url_ + request.format_target();
  // With a null pointer, libcurl would read the body from standard input.
  const std::string_view body = request.body.empty() ? "" : request.body;
  CurlHandles& curl = *handles_;
  PendingReply reply{curl.easy.get(), handle_line};
  curl.set_option(CURLOPT_HTTPHEADER,
                  (handle_line ? curl.corpus_headers : curl.mail_headers).get());
  curl.set_option(CURLOPT_TIMEOUT, handle_line ? 0L : timeout_seconds_);
  curl.set_option(CURLOPT_URL, url.c_str());
  curl.set_option(CURLOPT_CUSTOMREQUEST, request.method);
  curl.set_option(CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(body.size()));
  curl.set_option(CURLOPT_POSTFIELDS, body.data());  // NOLINT(*-data-usage): size is set above.
  curl.set_option(CURLOPT_WRITEDATA, &reply);

  if (const CURLcode result = curl_easy_perform(curl.easy.get()); result != CURLE_OK) {
    if (reply.exception) std::rethrow_exception(reply.exception);
    const char* cause =
        curl.error_message[0] != '\0' ? curl.error_message.data() : curl_easy_strerror(result);
    throw Error(ErrorCode::server_unavailable,
                format_text("No reply from {}: {}. {}", base_url_, cause, get_hint(result)));
  }
  if (reply.get_status() != 200) throw parse_problem(reply.get_status(), reply.body);
  return std::move(reply.body);
}

Error parse_problem(long status, std::string_view body) {
  if (status == 401) {
    return {ErrorCode::unauthorized,
            "The server requires a token, and it is missing or wrong. Set HAMLET_TOKEN, or specify "
            "--token-file. For classify and filter, HAMLET_CLASSIFY_TOKEN is sufficient."};
  }
  const auto problem = nlohmann::json::parse(body, nullptr, false);
  const auto get_member = [&](const char* name, const char* fallback) -> std::string {
    return problem.contains(name) && problem[name].is_string() ? problem.value(name, "") : fallback;
  };
  const std::string detail = get_member(
      "detail",
      "The reply is not from Hamlet. Check --server, and that hamlet serve is running behind it.");
  // The code of a server-side failure describes the server's host, not this one.
  const ErrorCode code =
      status >= 500 || status == 408
          ? ErrorCode::server_unavailable
          : parse_error_code(get_member("code", "")).value_or(get_fallback_code(status));
  return {code, format_text("The server replied {}: {}", status, detail)};
}

}  // namespace hamlet::cli
