#include "storage/stored_counts.hpp"

#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>

#include "classifier/text/format.hpp"
#include "storage/tables/log.hpp"
#include "storage/tables/pages.hpp"
#include "storage/tables/samples.hpp"

namespace hamlet::storage {
namespace {

/// Returns how many tokens of `expected` have different counts in `actual`.
std::int64_t count_differences(const Counts& expected, const Counts& actual) {
  std::int64_t differences = 0;
  std::vector<Token> tokens;
  const auto compare = [&](std::span<const TokenCount> page) {
    tokens.clear();
    for (const TokenCount& entry : page) tokens.push_back(entry.token);
    const std::vector<ClassCounts> counts = actual.look_up(tokens).counts;
    for (std::size_t i = 0; i < page.size(); ++i) {
      differences += counts[i] == page[i].counts ? 0 : 1;
    }
  };
  for (std::size_t shard = 0; shard < Counts::shard_count; ++shard) {
    expected.for_each_page(shard, tokens_per_page, compare);
  }
  return differences;
}

std::string format_totals(const Totals& totals) {
  return format_text("{} ham with {} tokens, {} spam with {} tokens, {} distinct",
                     totals.messages.ham, totals.tokens.ham, totals.messages.spam,
                     totals.tokens.spam, totals.vocabulary);
}

/// Visits the changes after the checkpoint, without the tokens whose pages already include them.
void replay_tail(Connection& sql, const ModelRow& model,
                 const std::function<void(const Change&)>& visit) {
  const std::int64_t newest = model.shards.empty() ? 0 : std::ranges::max(model.shards);
  replay_log(sql, model, model.checkpoint, [&](Change& change) {
    const auto is_in_pages = [&](Token token) {
      return change.revision <= model.shards[Counts::get_shard_index(token)];
    };
    if (change.revision <= newest) std::erase_if(change.tokens, is_in_pages);
    visit(change);
  });
}

}  // namespace

bool advance_checkpoint(Connection& sql, ModelRow& model, const Counts& counts,
                        std::int64_t revision, std::int64_t max_tokens) {
  const bool may_pause = !model.shards.empty();
  if (may_pause && model.checkpoint >= revision) return true;
  model.shards.resize(Counts::shard_count);
  auto oldest = std::ranges::min_element(model.shards);
  for (std::int64_t written = 0; *oldest < revision;
       oldest = std::ranges::min_element(model.shards)) {
    if (may_pause && written > max_tokens) return false;
    written += write_pages(sql, model.id, counts, oldest - model.shards.begin());
    *oldest = model.revision;
  }
  model.checkpoint = *oldest;
  model.checkpoint_totals = counts.get_totals();
  model.tail = 0;
  replay_log(sql, model, model.checkpoint, [&](const Change& change) {
    change.apply_to(model.checkpoint_totals, -1);
    model.tail += change.get_tail_cost();
  });
  return true;
}

Counts load_counts(Connection& sql, const ModelRow& model) {
  Counts counts = read_pages(sql, model);
  // Shards of several revisions have no recorded vocabulary size.
  const auto is_newer = [&](std::int64_t revision) { return revision > model.checkpoint; };
  const bool is_complete = std::ranges::any_of(model.shards, is_newer) ||
                           counts.get_totals().vocabulary == model.checkpoint_totals.vocabulary;
  replay_tail(sql, model, [&](const Change& change) { change.apply_to(counts); });
  if (!is_complete || !matches_totals(counts, model)) {
    throw make_corruption_error(
        format_text("the token counts of model {} do not match its totals", model.name));
  }
  return counts;
}

bool matches_totals(const Counts& counts, const ModelRow& model) {
  Totals expected = model.totals;
  if (!model.vocabulary_known) expected.vocabulary = counts.get_totals().vocabulary;
  return counts.get_totals() == expected;
}

Frequencies read_frequencies(Connection& sql, const ModelRow& model,
                             std::span<const Token> tokens) {
  Frequencies frequencies{model.totals, look_up_in_pages(sql, model.id, tokens)};
  // Sparse, since most probes miss.
  boost::unordered_flat_map<Token, ClassCounts*> requested(4 * tokens.size());
  for (std::size_t i = 0; i < tokens.size(); ++i) requested[tokens[i]] = &frequencies.counts[i];

  replay_tail(sql, model, [&](const Change& change) {
    for (const Token token : change.tokens) {
      const auto found = requested.find(token);
      if (found == requested.end()) continue;
      if (change.new_label) ++(*found->second)[*change.new_label];
      if (change.old_label) --(*found->second)[*change.old_label];
    }
  });
  return frequencies;
}

ModelCheck check_counts(Connection& sql, const ModelRow& model) {
  Counts recount;
  ModelMetadata recounted{.calibration = model.metadata.calibration};
  SampleTable samples(sql, model.id);
  samples.for_each_sample([&](const Sample& sample) { recount.add(sample.label, sample.tokens); });
  for (const Sample& sample : samples.list_samples()) {
    ++(get_user_label(&sample) ? recounted.user_label_counts
                               : recounted.pseudo_label_counts)[sample.label];
  }
  ModelCheck check{model.name, recount.get_totals(), {}};
  check.recounted.messages = recounted.user_label_counts;
  if (recounted != model.metadata) {
    check.faults.emplace_back("the number of samples differs from the recorded one");
  }

  const Counts stored = load_counts(sql, model);
  if (stored.get_totals() != recount.get_totals()) {
    check.faults.push_back(format_text("the counts have {}, but the messages have {}",
                                       format_totals(stored.get_totals()),
                                       format_totals(recount.get_totals())));
  }
  if (const std::int64_t wrong = count_differences(recount, stored); wrong > 0) {
    check.faults.push_back(format_text("tokens with a wrong count: {}", wrong));
  }
  return check;
}

}  // namespace hamlet::storage
