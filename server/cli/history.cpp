#include <string>

#include "classifier/text/format.hpp"
#include "server/cli/backend.hpp"
#include "server/cli/commands.hpp"
#include "server/cli/listing.hpp"
#include "server/cli/terminal.hpp"

namespace hamlet::cli {
namespace {

std::string format_history_entry(JsonItem entry) {
  return format_text(
      "{} {:6} {:.4f} {} {}{}{} {} {}", format_time(entry.at("time")), get_string(entry, "verdict"),
      entry.at("probability").get<double>(), get_string(entry, "id"), get_string(entry, "asked"),
      entry.contains("by_rule") ? " (by rule)" : "",
      entry.contains("taught") ? " (labelled " + get_string(entry, "taught") + ")" : "",
      get_string(entry, "from"), get_string(entry, "subject"));
}

std::string format_daily_counts(JsonItem day) {
  JsonItem corrected = day.at("corrected");
  return format_text("{}: {}; corrected: {} to spam, {} to ham", format_date(day.at("day")),
                     format_counts(day, {"ham", "unsure", "spam"}), corrected.at("spam").dump(),
                     corrected.at("ham").dump());
}

}  // namespace

void run_history(const Settings& settings) {
  Parameters parameters = get_model_filter(settings);
  if (settings.verdict) parameters["verdict"] = get_name(*settings.verdict);
  if (settings.sorts_by_uncertainty) parameters["least_sure"] = "true";
  if (!settings.operands.empty()) parameters["search"] = join_strings(settings.operands, " ");
  if (settings.shows_daily_counts && !parameters.empty()) {
    throw Error(ErrorCode::invalid_argument,
                "--daily counts all verdicts. Omit the search text and the filters.");
  }
  const auto backend = open_backend(settings, AccessMode::manage);
  if (settings.shows_daily_counts) {
    print_items(settings, backend->send_request({"GET", "/v1/verdicts/daily"}), "days",
                format_daily_counts);
  } else {
    parameters["limit"] = std::to_string(settings.limit);
    print_items(settings, backend->send_request({"GET", "/v1/verdicts", parameters}), "verdicts",
                format_history_entry);
  }
}

}  // namespace hamlet::cli
