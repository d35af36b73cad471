#pragma once

#include <nlohmann/json.hpp>

#include "program.h"

namespace ramptoon {

/// Runs a module of tests/engines in Chromium, with the scratch folder as its files.
inline nlohmann::json in_browser(const std::string& module, const nlohmann::json& options) {
    write_scratch(".options", options.dump());
    Outcome outcome = shell(fmt::format("node '{}/scripts/in-browser.mjs' tests/engines/{} . \"$(cat .options)\"",
                                        SOURCE.string(), module));
    EXPECT_EQ(outcome.errors, "");
    return nlohmann::json::parse(outcome.out);
}

}  // namespace ramptoon
