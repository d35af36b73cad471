// Drawing many models one by one: what each is called, and whose files are whose.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cli {

/// The models of one stage, and what `{model}` stands for in the names of its files.
struct Task {
    std::vector<std::string> models;
    std::string name;
};

std::string stem_of(const std::string& input);

/// A task for each different input, named by its stem. Inputs with one stem are named by their folders.
std::vector<Task> one_task_each(const std::vector<std::string>& inputs);

/// Throws if one task's sheet would have the name of another's normals.
void refuse_names_of_normals(const std::vector<Task>& tasks);

/// Keeps one model's picture from replacing another's texture. It loads the models only once a file is at stake.
class BatchInputs {
public:
    explicit BatchInputs(std::vector<Task> tasks) : tasks_(std::move(tasks)) {}

    /// Throws if one of the models names the file.
    void protect(const std::filesystem::path& file);

private:
    std::vector<Task> tasks_;
    std::optional<std::map<std::string, std::string>> owners_;
    std::map<std::string, std::string> unread_;  // the text of each model that cannot be loaded
};

}  // namespace cli
