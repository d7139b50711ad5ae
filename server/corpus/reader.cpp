#include "server/corpus/reader.hpp"

#include <deque>
#include <ranges>

#include "server/corpus/bytes/decode.hpp"
#include "server/corpus/emitter.hpp"
#include "server/corpus/path.hpp"
#include "server/corpus/prescan.hpp"

namespace hamlet::corpus {
namespace {

/// The state of one source that lasts from the first pass to the second.
struct SourceState {
  SourceState(const Source& source, const Options& options, SourceMode mode)
      : resolver(source.label, options.purpose),
        walker(source, options, mode, resolver.get_index()) {}

  LabelResolver resolver;
  SourceWalker walker;
};

/// Calls Visitor::progress at most `max_reports` times, with increasing values below 1.
class ProgressReporter {
 public:
  ProgressReporter(const Visitor& visitor, std::uint64_t total_bytes)
      : visitor_(visitor), total_bytes_(total_bytes) {}

  void report_position(std::uint64_t bytes_read) {
    if (!visitor_.progress || bytes_read >= total_bytes_ ||
        bytes_read <= reported_bytes_ + total_bytes_ / max_reports) {
      return;
    }
    reported_bytes_ = bytes_read;
    visitor_.progress(static_cast<double>(bytes_read) / static_cast<double>(total_bytes_));
  }

 private:
  static constexpr std::uint64_t max_reports = 1000;
  const Visitor& visitor_;
  std::uint64_t total_bytes_;
  std::uint64_t reported_bytes_ = 0;
};

/// Returns the mode of the sources with `label`. A wildcard over mailboxes also matches Junk and
/// Trash, so their names must count.
SourceMode select_mode(std::span<const Source> sources, std::optional<Label> label) {
  if (sources.size() == 1) return SourceMode::sole;
  std::vector<std::string_view> names;
  for (const Source& source : sources) {
    const auto* path = std::get_if<Source::Path>(&source.bytes);
    if (path == nullptr || !label || source.label != label) continue;
    const std::string_view name = path->name;
    names.push_back(get_base_name(name.substr(0, name.find_last_not_of('/') + 1)));
  }
  return has_mixed_mailboxes(names) ? SourceMode::one_of_mixed_mailboxes
                                    : SourceMode::one_of_several;
}

void emit_sources(std::deque<SourceState>& states, const Options& options, const Visitor& visitor) {
  std::uint64_t total_bytes = 0;
  for (const SourceState& state : states) total_bytes += state.walker.get_size();
  ProgressReporter reporter(visitor, total_bytes);
  std::uint64_t finished_bytes = 0;
  for (auto&& [source_index, state] : std::views::enumerate(states)) {
    const auto on_message = [&](Message&& message) {
      message.source = source_index;
      visitor.message(std::move(message));
      reporter.report_position(finished_bytes + state.walker.get_bytes_read());
    };
    const auto on_skipped = [&](Skipped&& skipped) {
      visitor.skipped(std::move(skipped));
      reporter.report_position(finished_bytes + state.walker.get_bytes_read());
    };
    emit_messages(state.walker, state.resolver, options, {on_message, on_skipped});
    finished_bytes += state.walker.get_size();
  }
  if (visitor.progress) visitor.progress(1);
}

}  // namespace

void read_messages(std::span<const Source> sources, const Options& options,
                   const Visitor& visitor) {
  check_charset(options.charset);
  const SourceMode unlabelled_mode = select_mode(sources, std::nullopt);
  const PerLabel<SourceMode> modes{select_mode(sources, Label::ham),
                                   select_mode(sources, Label::spam)};
  std::deque<SourceState> states;
  bool has_items = false;
  for (const Source& source : sources) {
    auto& [resolver, walker] =
        states.emplace_back(source, options, source.label ? modes[*source.label] : unlabelled_mode);
    has_items = prescan_source(walker, resolver, options) || has_items;
  }
  if (!has_items) {
    throw make_input_error(states.size() == 1 ? states.front().walker.get_path() : "",
                           ErrorCode::invalid_input, "contains no messages");
  }
  emit_sources(states, options, visitor);
}

std::string read_single_message(const Source& source, const Options& options) {
  check_charset(options.charset);
  std::optional<std::string> mail;
  std::optional<std::string> skip_cause;
  const auto check_is_first = [&] {
    if (!mail && !skip_cause) return;
    throw Error(ErrorCode::multiple_messages, "The input contains more than one message");
  };
  const auto on_message = [&](Message&& message) {
    check_is_first();
    mail = std::move(message.mail);
  };
  const auto on_skipped = [&](Skipped&& skipped) {
    check_is_first();
    skip_cause = std::move(skipped.cause);
  };
  Options classify_options = options;
  classify_options.purpose = Purpose::classify;
  SourceState state(source, classify_options, SourceMode::single_message);
  emit_messages(state.walker, state.resolver, classify_options, {on_message, on_skipped});
  if (mail) return *std::move(mail);
  throw Error(ErrorCode::invalid_input,
              "The input cannot be read as a message: " + skip_cause.value_or("it is empty"));
}

}  // namespace hamlet::corpus
