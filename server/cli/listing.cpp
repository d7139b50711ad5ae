#include "server/cli/listing.hpp"

#include "classifier/text/format.hpp"
#include "server/cli/terminal.hpp"
#include "server/service/json.hpp"

namespace hamlet::cli {

void print_items(const Settings& settings, const std::string& reply, std::string_view member,
                 std::string (*format_item)(JsonItem)) try {
  const auto json = nlohmann::json::parse(reply);
  const nlohmann::json items = member.empty() ? nlohmann::json::array({json}) : json.at(member);
  if (settings.prints_json) {
    print_line(reply);
    return;
  }
  for (JsonItem item : items) print_line(format_item(item));
  if (const auto total = json.value("total", items.size()); total > items.size()) {
    print_diagnostic(format_text("Showing {} of {}. For more, use --limit.", items.size(), total));
  }
} catch (const nlohmann::json::exception&) {
  service::reject_reply();
}

std::string format_counts(JsonItem item, std::initializer_list<const char*> names) {
  std::string text;
  for (const char* name : names) {
    append_text(text, "{}{} {}", text.empty() ? "" : ", ", item.at(name).dump(), name);
  }
  return text;
}

Parameters get_model_filter(const Settings& settings) {
  if (!settings.is_on_command_line("model")) return {};
  return {{"model", settings.get_model().str()}};
}

}  // namespace hamlet::cli
