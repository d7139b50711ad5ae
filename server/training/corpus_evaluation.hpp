#pragma once

#include <functional>
#include <span>

#include "server/corpus/reader.hpp"
#include "server/service/evaluation.hpp"

namespace hamlet::training {

struct EvaluationVisitor {
  std::function<void(const corpus::Skipped&)> skipped;
  std::function<void(double share_done)> progress;
};

/// The TREC spam track's protocol: starts from an empty, temporary model, and classifies each
/// message of a labelled corpus, in its order, just before training on it. The figures are those
/// that a new server would give. The report names no mislabel candidates, since early verdicts rest
/// on too little. A corpus with all of one label before the other is shuffled, the same way every
/// time. Throws Error unless the corpus holds both labels.
service::EvaluationReport evaluate_online(std::span<const corpus::Source> sources,
                                          const corpus::Options& reader_options,
                                          const service::ClassifierConfig& classifier_config,
                                          const service::EvaluationRequest& request,
                                          const EvaluationVisitor& visitor);

/// Classifies a labelled corpus by a model as it stands, and trains nothing. Messages that are its
/// samples are skipped. Throws Error if there is no such model, or unless both labels remain.
service::EvaluationReport evaluate_unseen(Store& store, std::span<const corpus::Source> sources,
                                          corpus::Options reader_options,
                                          const service::ClassifierConfig& classifier_config,
                                          const service::EvaluationRequest& request,
                                          const EvaluationVisitor& visitor);

}  // namespace hamlet::training
