#include "storage/sample_editor.hpp"

#include <algorithm>
#include <ctime>
#include <ranges>
#include <utility>

namespace hamlet::storage {
namespace {

/// What a mutation refers to, and the user label that it sets.
struct Target {
  Digest id;
  std::optional<Digest> alias_id{};
  std::optional<Label> label{};
};

Target get_target(const PutSample& put) { return {put.sample.id, put.alias_id, put.sample.label}; }
Target get_target(const RelabelSample& relabel) { return {relabel.id, {}, relabel.label}; }
Target get_target(const DeleteSample& deletion) { return {deletion.id, deletion.alias_id}; }
Target get_target(const AddPseudoLabel& addition) { return {addition.sample.id}; }
Target get_target(const DeletePseudoLabel& deletion) { return {deletion.id}; }
Target get_target(const RevertSample& revert) { return {revert.id}; }

Target visit_target(const Mutation& mutation) {
  return std::visit([](const auto& alternative) { return get_target(alternative); }, mutation);
}

std::map<Digest, Sample> read_targets(SampleTable& samples, const WriteBatch& batch) {
  std::vector<Digest> ids;
  for (const Mutation& mutation : batch.mutations) {
    const Target target = visit_target(mutation);
    ids.push_back(target.id);
    if (target.alias_id) ids.push_back(*target.alias_id);
  }
  return samples.find_samples(ids);
}

const Sample* find_target(const std::map<Digest, Sample>& samples, const Target& target) {
  auto found = target.alias_id ? samples.find(*target.alias_id) : samples.end();
  if (found == samples.end()) found = samples.find(target.id);
  return found == samples.end() ? nullptr : &found->second;
}

std::vector<std::string_view> list_message_ids(const WriteBatch& batch) {
  std::vector<std::string_view> message_ids;
  for (const Mutation& mutation : batch.mutations) {
    const auto* put = std::get_if<PutSample>(&mutation);
    if (put && !put->sample.message_id.empty()) message_ids.emplace_back(put->sample.message_id);
  }
  return message_ids;
}

}  // namespace

BatchOutcome preview_batch(Connection& sql, std::int64_t model_id, const WriteBatch& batch,
                           PreviewState& state) {
  SampleTable samples(sql, model_id);
  VersionTable versions(sql, model_id);
  const std::map<Digest, Sample> current = read_targets(samples, batch);
  versions.prefetch_versions(batch.mutations);
  BatchOutcome result;
  for (const Mutation& mutation : batch.mutations) {
    const Target target = visit_target(mutation);
    const Sample* old = find_target(current, target);
    if (std::holds_alternative<AddPseudoLabel>(mutation) ||
        std::holds_alternative<DeletePseudoLabel>(mutation))
      continue;
    if (const auto* revert = std::get_if<RevertSample>(&mutation)) {
      result.outcomes.push_back(versions.plan_revert(*revert, old).outcome);
    } else {
      std::optional<Label>& label = state.try_emplace(target.id, get_user_label(old)).first->second;
      const bool is_missing =
          std::holds_alternative<RelabelSample>(mutation) && old == nullptr && !label;
      const std::optional<Label> new_label = is_missing ? std::nullopt : target.label;
      result.outcomes.push_back(get_outcome(std::exchange(label, new_label), new_label));
    }
  }
  return result;
}

BatchOutcome SampleEditor::apply_batch(WriteBatch batch) {
  current_ = read_targets(samples_, batch);
  versions_.prefetch_versions(batch.mutations);
  if (model_.metadata.pseudo_label_counts != PerLabel<std::int64_t>{}) {
    pseudo_ids_ = samples_.find_pseudo_labels(list_message_ids(batch));
    current_.merge(
        samples_.find_samples(std::vector(std::from_range, std::views::values(pseudo_ids_))));
  }
  training_ = std::move(batch.training);
  const std::size_t old_change_count = changes_.size();
  for (Mutation& mutation : batch.mutations) {
    std::visit([this](auto& alternative) { apply_mutation(alternative); }, mutation);
  }
  if (training_ && training_->id != 0 && changes_.size() > old_change_count) {
    training_->time = std::time(nullptr);
    training_->model = model_.name;
    training_->learned = std::ranges::count(outcomes_, Outcome::learned);
    training_->relabelled = std::ranges::count(outcomes_, Outcome::relabelled);
    training_->forgotten = std::ranges::count(outcomes_, Outcome::forgotten);
    upsert_training(transaction_.sql, *training_);
  }
  return {std::move(outcomes_), training_ ? training_->id : 0};
}

void SampleEditor::apply_mutation(PutSample& put) {
  const Sample* old = find_target(current_, get_target(put));
  const auto [first, last] = pseudo_ids_.equal_range(put.sample.message_id);
  for (auto pseudo = first; pseudo != last; ++pseudo) {
    if (old == nullptr || old->id != pseudo->second)
      apply_mutation(DeletePseudoLabel{pseudo->second});
  }

  Sample next = std::move(put.sample);
  if (get_user_label(old) == next.label && old->tokenizer == next.tokenizer &&
      (!put.updates_domain || old->domain == next.domain)) {
    set_user_label(old, *old);
    return;
  }
  if (old != nullptr) next.id = old->id;
  if (old != nullptr && next.location.empty()) next.location = old->location;
  next.token_set_id = draw_sequence_number();
  set_user_label(old, std::move(next));
}

void SampleEditor::apply_mutation(const RelabelSample& relabel) {
  const Sample* old = find_target(current_, get_target(relabel));
  std::optional<Sample> next;
  if (old != nullptr) {
    next = *old;
    next->label = relabel.label;
    next->source = LabelSource::user;
    next->parent_id.reset();
  }
  set_user_label(old, std::move(next));
}

void SampleEditor::apply_mutation(const DeleteSample& deletion) {
  set_user_label(find_target(current_, get_target(deletion)), std::nullopt);
}

void SampleEditor::apply_mutation(AddPseudoLabel& addition) {
  if (current_.contains(addition.sample.id)) return;
  if (!addition.sample.message_id.empty())
    pseudo_ids_.emplace(addition.sample.message_id, addition.sample.id);
  addition.sample.trained_at = std::time(nullptr);
  addition.sample.token_set_id = draw_sequence_number();
  supersede_sample(nullptr, std::move(addition.sample), LabelSource::pseudo);
}

void SampleEditor::apply_mutation(const DeletePseudoLabel& deletion) {
  const Sample* old = find_target(current_, get_target(deletion));
  if (old != nullptr && !get_user_label(old)) supersede_sample(old, {}, LabelSource::pseudo);
}

void SampleEditor::apply_mutation(const RevertSample& revert) {
  const Sample* old = find_target(current_, get_target(revert));
  VersionTable::RevertPlan plan = versions_.plan_revert(revert, old);
  outcomes_.push_back(plan.outcome);
  versions_.delete_obsolete_versions(revert.id, plan);
  if (!plan.replaces_current) return;
  // Archive a pseudo-label that a restored user label replaces, in case that is undone too.
  if (old != nullptr && !revert.training_ids->contains(old->training_id)) {
    versions_.archive_sample(old->id, draw_sequence_number());
  }
  if (plan.replacement) plan.replacement->token_set_id = draw_sequence_number();
  replace_sample(old, std::move(plan.replacement));
}

/// `old` is null if the message has no sample, and `next` is nullopt to delete it.
void SampleEditor::set_user_label(const Sample* old, std::optional<Sample> next) {
  const std::optional<Label> old_label = get_user_label(old);
  const Outcome outcome = get_outcome(old_label, get_user_label(next ? &*next : nullptr));
  outcomes_.push_back(outcome);
  if (old == nullptr && !next) return;
  if (next) next->trained_at = old_label ? old->trained_at : std::time(nullptr);

  if (outcome == Outcome::duplicate) {
    next->source = old->source;
    next->training_id = old->training_id;
    // Another user's report gets a version of its own, which undoing the first one leaves.
    if (is_other_users_sample(*old)) {
      supersede_sample(old, std::move(next), LabelSource::user);
    } else if (next->token_set_id != old->token_set_id) {
      replace_sample(old, std::move(next));
    }
    return;
  }
  if (old_label && old->source == LabelSource::correction) {
    for (const Sample& child : samples_.list_children(old->id)) {
      supersede_sample(&child, {}, LabelSource::pseudo);
    }
  }
  supersede_sample(old, std::move(next), LabelSource::user);
}

bool SampleEditor::is_other_users_sample(const Sample& sample) {
  if (!training_ || sample.training_id == training_->id) return false;
  const auto [user, is_new] = users_.try_emplace(sample.training_id);
  if (is_new) user->second = find_training_user(transaction_.sql, sample.training_id);
  return user->second && user->second != training_->client.user;
}

/// replace_sample(), with the versions that undo needs. Without a training, no undo restores `old`.
void SampleEditor::supersede_sample(const Sample* old, std::optional<Sample> next,
                                    LabelSource source) {
  if (training_ && training_->id == 0) training_->id = draw_sequence_number();
  if (old != nullptr && training_) {
    versions_.archive_sample(old->id, draw_sequence_number());
    if (!next) versions_.add_tombstone(old->id, draw_sequence_number(), training_->id, source);
  } else if (get_user_label(old)) {
    versions_.delete_versions(old->id);
  }
  if (next) next->training_id = training_ ? training_->id : 0;
  replace_sample(old, std::move(next));
}

/// Either may be absent. If `next` has a new token set, it must have its tokens.
void SampleEditor::replace_sample(const Sample* old, std::optional<Sample> next) {
  const bool keeps_tokens = old != nullptr && next && old->token_set_id == next->token_set_id;
  if (old != nullptr) {
    const auto new_label = keeps_tokens ? std::optional(next->label) : std::nullopt;
    changes_.push_back({++model_.revision, old->label, new_label, old->token_set_id});
    count_sample(*old, -1);
    samples_.delete_sample(old->id);
    current_.erase(Digest(old->id));
  }
  if (!next) return;
  if (!keeps_tokens) {
    samples_.insert_tokens(next->token_set_id, next->tokens);
    changes_.push_back({++model_.revision, std::nullopt, next->label, next->token_set_id,
                        std::exchange(next->tokens, {})});
  }
  count_sample(*next, +1);
  samples_.insert_sample(*next);
  current_[next->id] = std::move(*next);
}

void SampleEditor::count_sample(const Sample& sample, std::int64_t delta) {
  auto& [user_counts, pseudo_counts, calibration] = model_.metadata;
  (get_user_label(&sample) ? user_counts : pseudo_counts)[sample.label] += delta;
}

}  // namespace hamlet::storage
