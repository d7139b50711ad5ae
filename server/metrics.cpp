#include "server/metrics.hpp"

#include <algorithm>
#include <ctime>
#include <optional>
#include <utility>

#include "classifier/text/format.hpp"
#include "server/service/models.hpp"
#include "storage/error.hpp"

namespace hamlet {
namespace {

constexpr std::array outcome_names{"learned", "relabelled", "duplicate", "forgotten", "unknown"};

/// Label values never come from input, so they need no escaping.
std::string format_label(std::string_view name, const auto& value) {
  return format_text(R"({}="{}")", name, value);
}

}  // namespace

/// https://prometheus.io/docs/instrumenting/exposition_formats/
/// prometheus-cpp comes only as a shared library, which would slow every command's start.
class Metrics::Writer {
 public:
  Writer& start_family(std::string_view name, std::string_view type, std::string_view help) {
    name_ = name;
    append_text(text, "# HELP hamlet_{0} {1}\n# TYPE hamlet_{0} {2}\n", name, help, type);
    return *this;
  }

  void add_sample(auto value, const std::string& labels = "", std::string_view suffix = "") {
    const std::string braced = labels.empty() ? "" : '{' + labels + '}';
    append_text(text, "hamlet_{}{}{} {}\n", name_, suffix, braced, +value);
  }

  void add_samples(const PerLabel<std::int64_t>& values, const std::string& other_labels = "") {
    for (const Label label : both_labels) {
      add_sample(values[label], other_labels + format_label("label", get_name(label)));
    }
  }

  void add_samples(const std::array<std::int64_t, 3>& verdicts,
                   const std::string& other_labels = "") {
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      add_sample(verdicts.at(i),
                 other_labels + format_label("verdict", get_name(static_cast<Verdict>(i))));
    }
  }

  std::string text;

 private:
  std::string_view name_;
};

void Metrics::count_verdict(Verdict verdict) {
  const std::scoped_lock lock(mutex_);
  ++verdicts_.at(static_cast<std::size_t>(verdict));
}

void Metrics::count_outcome(Outcome outcome) {
  const std::scoped_lock lock(mutex_);
  ++outcomes_.at(static_cast<std::size_t>(outcome));
}

void Metrics::count_error(int http_status) {
  const std::scoped_lock lock(mutex_);
  ++errors_[http_status];
}

Metrics::Timer Metrics::make_request_timer(std::string_view route) {
  const std::scoped_lock lock(mutex_);
  return [this, &durations = durations_[std::string(route)]](std::chrono::duration<double> time) {
    const std::scoped_lock timer_lock(mutex_);
    for (std::size_t i = 0; i < bucket_seconds.size(); ++i) {
      if (time.count() <= bucket_seconds.at(i)) ++durations.cumulative_counts.at(i);
    }
    ++durations.count;
    durations.seconds += time.count();
  };
}

std::string Metrics::format_exposition() {
  const service::ModelReport model = service::describe_model(store_, {});
  Writer writer;
  add_requests(writer);
  add_history(writer);
  writer.start_family("model_messages", "gauge", "User-labelled samples in the shared model.")
      .add_samples(model.messages);
  writer.start_family("model_provisional", "gauge", "Pseudo-labelled samples in the shared model.")
      .add_samples(model.pseudo_labels);
  writer.start_family("model_warning", "gauge", "1 if the shared model has this kind of warning.");
  for (const std::string_view kind : service::warning_kinds) {
    writer.add_sample(std::ranges::count(model.warnings, kind, &service::Warning::kind),
                      format_label("kind", kind));
  }
  writer.start_family("model_tokens", "gauge", "Distinct tokens in the shared model.")
      .add_sample(model.tokens);
  writer.start_family("model_ready", "gauge", "1 if the shared model has enough samples.")
      .add_sample(model.is_ready());
  writer.start_family("store_up", "gauge", "1 if the last database operation succeeded.")
      .add_sample(!store_.database.get_last_error());
  writer.start_family("connections", "gauge", "Open client connections.")
      .add_sample(server_.get_connection_count());
  writer.start_family("buffered_bytes", "gauge", "Memory held by large requests.")
      .add_sample(server_.get_buffered_bytes());
  return std::move(writer.text);
}

void Metrics::add_requests(Writer& writer) {
  const std::scoped_lock lock(mutex_);
  writer.start_family("verdicts_total", "counter", "Messages classified.").add_samples(verdicts_);
  writer.start_family("training_total", "counter", "Messages submitted for training or removal.");
  for (std::size_t i = 0; i < outcomes_.size(); ++i) {
    writer.add_sample(outcomes_.at(i), format_label("outcome", outcome_names.at(i)));
  }
  writer.start_family("http_errors_total", "counter",
                      "HTTP replies with a status of 400 or above.");
  for (const auto& [status, count] : errors_) {
    writer.add_sample(count, format_label("status", status));
  }

  writer.start_family("request_duration_seconds", "histogram",
                      "Time from a request's first byte to its reply's last.");
  for (const auto& [path, durations] : durations_) {
    const std::string route = format_label("route", path);
    for (std::size_t i = 0; i < bucket_seconds.size(); ++i) {
      writer.add_sample(durations.cumulative_counts.at(i),
                        route + format_label(",le", format_text("{:g}", bucket_seconds.at(i))),
                        "_bucket");
    }
    writer.add_sample(durations.count, route + format_label(",le", "+Inf"), "_bucket");
    writer.add_sample(durations.count, route, "_count");
    writer.add_sample(durations.seconds, route, "_sum");
  }
}

void Metrics::add_history(Writer& writer) {
  std::optional<std::vector<Day>> days;
  try {
    if (!store_.database.get_last_error()) days = store_.verdict_log.list_days();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): keep the previous values.
  }
  const std::scoped_lock lock(mutex_);
  if (days) days_ = std::move(*days);
  const std::int64_t today = std::time(nullptr) / seconds_per_day;
  const auto add_days = [&](auto Day::* counts) {
    for (std::int64_t days_ago = 0; days_ago < history_days; ++days_ago) {
      const auto day = std::ranges::find(days_, (today - days_ago) * seconds_per_day, &Day::start);
      writer.add_samples((day == days_.end() ? Day{} : *day).*counts,
                         format_label("days_ago", days_ago) + ',');
    }
  };
  writer.start_family("daily_verdicts", "gauge", "Verdicts on one day's traffic, on all servers.");
  add_days(&Day::verdicts);
  writer.start_family("daily_corrections", "gauge",
                      "Verdicts of one day that users corrected to this label.");
  add_days(&Day::corrected);
  writer.start_family("history_dropped_total", "counter", "Verdicts dropped from the verdict log.")
      .add_sample(store_.verdict_log.get_dropped_count());
}

}  // namespace hamlet
