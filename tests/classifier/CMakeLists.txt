find_package(nlohmann_json REQUIRED)

hamlet_test(classifier_tests
  SOURCES
    html/renderer_test.cpp
    mail/content_test.cpp
    mail/header_test.cpp
    mail/identity_test.cpp
    mail/mime_test.cpp
    mail/recipients_test.cpp
    mail/reference_test.cpp
    model/calibration_test.cpp
    model/counts_test.cpp
    model/evaluation_test.cpp
    model/posterior_test.cpp
    model/scoring_test.cpp
    model/domain_weights_test.cpp
    text/charset_test.cpp
    text/normalize_test.cpp
    text/bidi_overrides_test.cpp
    text/percent_encoding_test.cpp
    tokens/links_test.cpp
    tokens/released_test.cpp
    tokens/tokenizer_test.cpp
  LIBRARIES classifier icu nlohmann_json::nlohmann_json PkgConfig::GMime)
