#include "batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <utility>

#include "commands.h"

namespace cli {
namespace {

namespace fs = std::filesystem;

/// From the plainest on. For downloads/cow/scene.gltf they are scene, cow, cow-scene and downloads-cow-scene.
std::vector<std::string> names_for(const std::string& input) {
    std::vector<std::string> names{stem_of(input)};
    fs::path folder = (fs::current_path() / input).lexically_normal().parent_path();
    if (folder.has_filename()) names.push_back(folder.filename());
    for (std::string name = names[0]; folder.has_filename(); folder = folder.parent_path())
        names.push_back(name.insert(0, folder.filename().string() + "-"));
    return names;
}

/// The same for every way to name one file, in any letter case, as models find theirs.
std::string identity_of(const fs::path& file) {
    std::error_code error;
    std::string identity = fs::weakly_canonical(fs::absolute(file, error), error);
    for (char& c : identity) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return identity;
}

}  // namespace

std::string stem_of(const std::string& input) {
    return fs::path(input.starts_with("builtin:") ? input.substr(8) : input).stem();
}

std::vector<Task> one_task_each(const std::vector<std::string>& inputs) {
    struct Naming {
        std::string input;
        std::vector<std::string> names;
        size_t chosen = 0;
    };
    std::vector<Naming> namings;
    std::set<fs::path> seen;
    for (const std::string& input : inputs) {
        if (seen.insert((fs::current_path() / input).lexically_normal()).second)
            namings.push_back({input, names_for(input)});
    }
    for (bool settled = false; !std::exchange(settled, true);) {
        std::map<std::string, std::vector<Naming*>> claims;
        for (Naming& naming : namings) claims[naming.names[naming.chosen]].push_back(&naming);
        for (const auto& [name, rivals] : claims) {
            if (rivals.size() == 1) continue;
            settled = false;
            // A model whose stem is its own keeps it, against those that are named by a folder.
            bool stem_is_unique = std::ranges::count(rivals, size_t{0}, &Naming::chosen) == 1;
            for (Naming* rival : rivals) {
                if ((rival->chosen > 0 || !stem_is_unique) && ++rival->chosen == rival->names.size()) {
                    throw UsageError(fmt::format("{} and {} would both be called {}; draw them in two commands",
                                                 rivals[0]->input, rivals[1]->input, rival->names[0]));
                }
            }
        }
    }
    std::vector<Task> tasks;
    for (const Naming& naming : namings) tasks.push_back({{naming.input}, naming.names[naming.chosen]});
    return tasks;
}

void BatchInputs::protect(const fs::path& file) {
    if (tasks_.size() < 2) return;
    if (!owners_) {
        owners_.emplace();
        for (const Task& task : tasks_) {
            try {
                ramptoon::Model model = ramptoon::Model::load(task.models[0]);
                for (const fs::path& named : model.files()) owners_->emplace(identity_of(named), task.models[0]);
            } catch (const ramptoon::Error&) {  // reported in its turn
            }
        }
    }
    if (auto owner = owners_->find(identity_of(file)); owner != owners_->end())
        throw ramptoon::Error(fmt::format("{}: belongs to {}, and would be lost", file.string(), owner->second));
}

}  // namespace cli
