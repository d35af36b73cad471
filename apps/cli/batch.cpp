#include "batch.h"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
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
    if (folder.has_filename()) names.push_back(folder.filename().string());
    for (std::string name = names[0]; folder.has_filename(); folder = folder.parent_path())
        names.push_back(name.insert(0, folder.filename().string() + "-"));
    return names;
}

std::string lower_case(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

/// The same for every way to name one file, in any letter case, as models find theirs.
std::string identity_of(const fs::path& file) {
    std::error_code error;
    return lower_case(fs::weakly_canonical(fs::absolute(file, error), error).string());
}

/// Enough of a model to hold the names of its files.
std::string start_of(const fs::path& file) {
    constexpr std::streamsize MOST = 4 << 20;
    std::string text(MOST, '\0');
    return text.substr(0, std::ifstream(file, std::ios::binary).read(text.data(), MOST).gcount());
}

}  // namespace

std::string stem_of(const std::string& input) {
    return ramptoon::Model::name_for(input.starts_with("builtin:") ? input.substr(8) : input);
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

void refuse_names_of_normals(const std::vector<Task>& tasks) {
    std::set<std::string> names;
    for (const Task& task : tasks) names.insert(task.name);
    for (const std::string& name : names) {
        if (names.contains(name + "-normals"))
            throw UsageError(fmt::format("{0}-normals is both a model and the normals of {0}; rename one", name));
    }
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
                unread_[task.models[0]] = lower_case(start_of(task.models[0]));
            }
        }
    }
    if (auto owner = owners_->find(identity_of(file)); owner != owners_->end())
        throw ramptoon::Error(fmt::format("{}: belongs to {}, and would be lost", file.string(), owner->second));
    for (const auto& [model, text] : unread_) {
        if (text.find(lower_case(file.filename().string())) != std::string::npos)
            throw ramptoon::Error(fmt::format("{}: is named in {}, and would be lost", file.string(), model));
    }
}

}  // namespace cli
