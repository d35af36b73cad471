#pragma once

#include "session.h"

namespace studio {

/// One table of the look as it applies to the selection: which keys of the file it is, and what they come to.
class Scope {
public:
    Scope(Session& session, ramptoon::Table table) : session_(session), table_(table) {}

    /// One for each thing that is selected.
    [[nodiscard]] std::vector<ramptoon::Values> values() const;
    [[nodiscard]] bool overrides(std::string_view key) const;
    /// As the file has it; empty if it does not.
    [[nodiscard]] std::string written(std::string_view key) const;

    /// The text with that value, written only where the base does not already give it.
    [[nodiscard]] ramptoon::LookText with(ramptoon::LookText text, std::string_view key,
                                          const std::string& value) const;
    [[nodiscard]] ramptoon::LookText without(ramptoon::LookText text, std::string_view key) const;

    void set(std::string_view key, const std::string& value) const;
    void reset(std::string_view key) const;

    [[nodiscard]] Session& session() const { return session_; }
    [[nodiscard]] ramptoon::Table table() const { return table_; }

private:
    /// Where the key may be written. For materials the places come in pairs, of which the second is a last resort.
    [[nodiscard]] std::vector<ramptoon::KeyPath> paths(std::string_view key) const;
    [[nodiscard]] std::vector<ramptoon::Values> values_under(const ramptoon::Look& look) const;

    Session& session_;
    ramptoon::Table table_;
};

}  // namespace studio
