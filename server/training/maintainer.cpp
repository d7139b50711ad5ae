#include "server/training/maintainer.hpp"

#include <chrono>
#include <string_view>

#include "server/common/log.hpp"
#include "server/training/calibration_update.hpp"

namespace hamlet::training {
namespace {

using storage::ModelRow;
using Occasion = Maintainer::Occasion;
using Trigger = storage::Checkpointer::Trigger;

/// From this vocabulary on, the work takes too long for one message's training to wait for it.
constexpr std::int64_t large_vocabulary = 2'000'000;

bool should_calibrate(const ModelRow& model, Occasion occasion) {
  return occasion == Occasion::samples ? is_calibration_due(model)
                                       : model.revision > model.calibrated_revision;
}

Trigger to_trigger(Occasion occasion) {
  return occasion == Occasion::corpus ? Trigger::end_of_corpus : Trigger::write;
}

void run_logged(std::string_view failure_event, const ModelRow& model, const auto& step) {
  try {
    step();
  } catch (const std::exception& error) {
    log::error(failure_event, {{"model", model.name}, {"cause", error.what()}});
  }
}

}  // namespace

void Maintainer::maintain_model(const ModelRow& model, Occasion occasion) {
  if (!should_calibrate(model, occasion) &&
      !store_.checkpointer.is_due(model, to_trigger(occasion))) {
    return;
  }
  if (occasion >= Occasion::removal || model.name != shared_model ||
      model.totals.vocabulary < large_vocabulary) {
    run_steps(model, occasion);
    return;
  }
  const std::scoped_lock lock(mutex_);
  if (background_.valid() &&
      background_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) {
    return;
  }
  background_ = std::async(std::launch::async, [=, this] { run_steps(model, occasion); });
}

void Maintainer::run_steps(ModelRow model, Occasion occasion) noexcept {
  // Another thread or process may calibrate first, so the check is repeated under the write lock.
  const auto fit = [&](const ModelRow& row, storage::SampleTable& samples, const Counts& counts) {
    return should_calibrate(row, occasion)
               ? std::optional(compute_calibration(row, samples, counts))
               : std::nullopt;
  };
  run_logged("calibration_failed", model, [&] {
    if (!should_calibrate(model, occasion)) return;
    model = store_.models.set_calibration(model.name, fit).value_or(model);
  });
  run_logged("checkpoint_failed", model,
             [&] { store_.checkpointer.checkpoint_if_due(model, to_trigger(occasion)); });
}

}  // namespace hamlet::training
