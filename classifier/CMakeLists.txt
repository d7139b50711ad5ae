pkg_check_modules(libpsl REQUIRED IMPORTED_TARGET libpsl)

add_library(classifier STATIC
  digest.cpp
  html/visibility.cpp
  html/cascade.cpp
  html/color.cpp
  html/css_syntax.cpp
  html/declarations.cpp
  html/elements.cpp
  html/entities.cpp
  html/renderer.cpp
  html/tokenizer.cpp
  html/selector.cpp
  html/style.cpp
  html/style_sheet.cpp
  html/tree.cpp
  mail/annotations.cpp
  mail/attached.cpp
  mail/boundary.cpp
  mail/calendar.cpp
  mail/canonical.cpp
  mail/compose.cpp
  mail/content.cpp
  mail/hosts.cpp
  mail/encoded_words.cpp
  mail/flowed.cpp
  mail/header.cpp
  mail/summary.cpp
  mail/identity.cpp
  mail/message.cpp
  mail/mime.cpp
  mail/parameters.cpp
  mail/recipients.cpp
  mail/transfer_encoding.cpp
  model/calibration.cpp
  model/counts.cpp
  model/evaluation.cpp
  model/frequencies.cpp
  model/personal.cpp
  model/posterior.cpp
  model/token_views.cpp
  model/scoring.cpp
  model/domain_weights.cpp
  model/drift.cpp
  model/token_groups.cpp
  model/token_table.cpp
  model/verdict.cpp
  text/characters.cpp
  text/charset.cpp
  text/decorative_marks.cpp
  text/format.cpp
  text/confusables.cpp
  text/normalize.cpp
  text/bidi_overrides.cpp
  text/text_chunk.cpp
  text/percent_encoding.cpp
  text/redirects.cpp
  text/url.cpp
  tokens/header_tokens.cpp
  tokens/links.cpp
  tokens/token_set.cpp
  tokens/tokenizer.cpp
  tokens/words.cpp)
target_include_directories(classifier PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(classifier PRIVATE Boost::headers icu PkgConfig::libpsl)
target_compile_options(classifier PRIVATE $<$<CONFIG:Release>:-O3> -fno-math-errno -fno-plt)
