#pragma once

#include <vector>

#include "server/service/classifier.hpp"
#include "storage/store.hpp"

/// Users report errors, and nearly all of those are false negatives. A model trained on these alone
/// would misjudge its ham ever more. So each correction also adds recent confident verdicts that
/// nobody has reported, as pseudo-labelled samples. Without a correction nothing is added, and
/// unsure mail never is: self-training diverges without those two conditions.
namespace hamlet::training {

/// Whether the model can classify, and would deliver spam `mail` or reject ham `mail`.
bool is_misclassified(const service::Classifier& classifier, const service::ModelName& model,
                      const Features& mail, Label label);

/// Returns the pseudo-labels to add with `correction`, and the deletions that make room for them.
std::vector<Mutation> plan_pseudo_labels(Store& store, const service::Classifier& classifier,
                                         const service::ModelName& model, const Sample& correction);

/// Returns the sample that trains `model` on `mail`.
Sample make_sample(Store& store, const service::ModelName& model, Features mail, Label label);

}  // namespace hamlet::training
