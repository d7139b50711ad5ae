#include <algorithm>
#include <span>
#include <string>

#include "classifier/text/format.hpp"
#include "server/cli/backend.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/listing.hpp"

namespace hamlet::cli {
namespace {

std::string format_sender_rule(JsonItem rule) {
  return format_text("{:7} {} {}", rule.value("verdict", "deleted"), get_string(rule, "sender"),
                     get_string(rule, "model"));
}

}  // namespace

void run_senders(const Settings& settings) {
  const std::span<const std::string> operands = settings.operands;
  const bool is_list = operands.empty() || (operands.size() == 1 && operands[0] == "list");
  const bool is_delete = !is_list && operands[0] == "delete";
  if (!is_list && (operands.size() < 2 || (!is_delete && !parse_label(operands[0])) ||
                   std::ranges::contains(operands, ""))) {
    throw Error(ErrorCode::invalid_argument,
                "Use hamlet senders list, or hamlet senders ham|spam|delete SENDER...");
  }
  const auto backend = open_backend(settings, AccessMode::manage);
  const auto print_reply = [&](const Request& request) {
    print_items(settings, backend->send_request(request), "senders", format_sender_rule);
  };
  if (is_list) {
    print_reply({"GET", "/v1/senders", get_model_filter(settings)});
    return;
  }
  const std::string body = is_delete ? "" : format_text(R"({{"verdict":"{}"}})", operands[0]);
  for (const std::string& sender : operands.subspan(1)) {
    print_reply({is_delete ? "DELETE" : "PUT",
                 "/v1/senders/" + percent_encode(sender),
                 {{"model", settings.get_model().str()}},
                 body});
  }
}

}  // namespace hamlet::cli
