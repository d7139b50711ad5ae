#pragma once

#include <span>
#include <string>
#include <string_view>

#include "server/service/classifier.hpp"
#include "server/service/evaluation.hpp"
#include "server/service/models.hpp"
#include "server/training/report.hpp"

/// The JSON replies of the HTTP API, which the command line also prints and reads. to_json()
/// returns one line with its newline, and replaces invalid UTF-8 with U+FFFD. Every function is
/// thread-safe.
namespace hamlet::service {

std::string to_json(const Classification& result);
std::string to_json(const training::TrainingReport& report);
std::string to_json(const ModelReport& report);
std::string to_json(std::span<const ModelReport> reports);
std::string to_json(const EvaluationReport& report);
std::string to_json(const Listing<PastVerdict>& verdicts, bool has_summaries);
std::string to_json(std::span<const Day> days);
std::string to_json(const Listing<TrainingRecord>& trainings);
std::string to_json(const training::UndoReport& report);
std::string to_json(std::span<const SenderRule> rules);

/// One line of a batch reply: a classification with `place`, or `place` and `skipped`.
std::string to_json(const corpus::Location& location, const Classification& result);
std::string to_json(const corpus::Skipped& skipped);

/// A progress line of a training reply.
struct TrainingProgress {
  training::TrainingReport report{};  ///< Only its counts are serialized.
  double fraction_read = 0;
};
std::string to_json(const training::TrainingReport& report, double fraction_read);

/// The inverse of to_json() for Classification, TrainingReport and TrainingProgress. Members that
/// are not serialized keep their defaults. Calls reject_reply() if `text` is not a `Reply`.
template <typename Reply>
Reply from_json(std::string_view text);

/// Throws ErrorCode::protocol_error, for a reply that Hamlet cannot have written.
[[noreturn]] void reject_reply();

/// Parses {"label": "spam"}, with `member` as the key. Throws ErrorCode::invalid_argument.
Label parse_label_json(std::string_view text, std::string_view member = "label");

/// Returns `text` as a JSON string literal, including the quotes.
std::string format_json_string(std::string_view text);

}  // namespace hamlet::service
