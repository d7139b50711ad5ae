#pragma once

#include <string>

#include "classifier/label.hpp"

namespace hamlet::test {

/// Returns a short message that is typical of `label`. It is deterministic, and differs for each
/// `number`.
std::string make_sample_mail(Label label, int number);

/// Returns an mbox of `count` sample messages, numbered from `first`.
std::string make_sample_mbox(Label label, int count, int first = 0);

}  // namespace hamlet::test
