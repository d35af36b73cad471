// The commands that draw no model.
#include "commands.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "batch.h"
#include "platform/program.h"

namespace cli {

namespace fs = std::filesystem;

namespace {

std::string output_for(const Options& options) {
    return filled_name(options.output, {{"model", options.inputs.empty() ? "demo" : stem_of(options.inputs[0])}});
}

}  // namespace

void say(std::string_view label, std::string_view text) {
    (void)std::fputs(fmt::format("{}{}{}\n", label, label.empty() ? "" : ": ", ramptoon::printable(text)).c_str(),
                     stderr);
}

void warn(const std::vector<std::string>& warnings) {
    for (const std::string& warning : warnings) say("warning", warning);
}

bool has_extension(const std::string& file, std::string_view extension) {
    return ramptoon::same_name(fs::path(file).extension().string(), extension);
}

void sort_inputs(Options& options) {
    for (const std::string& input : std::exchange(options.inputs, {})) {
        if (!has_extension(input, ".toml")) {
            auto is_its = [&](const char* extension) { return has_extension(input, extension); };
            (std::ranges::any_of(std::array{".vrma", ".vmd", ".vpd", ".bvh"}, is_its) ? options.clips : options.inputs)
                .push_back(input);
        } else if (std::string other = std::exchange(options.look, input); !other.empty()) {
            throw UsageError(fmt::format(
                "two looks were given: {} and {}; a look file names the one under it with `base`", other, input));
        }
    }
    // MMD keeps dances and cameras in the same kind of file.
    for (const std::string& clip : std::exchange(options.clips, {})) {
        const bool is_camera =
            options.camera.empty() && has_extension(clip, ".vmd") && ramptoon::Model::load(clip).info().cameras > 0;
        (is_camera ? options.camera : options.clips.emplace_back()) = clip;
    }
}

std::string filled_name(const std::string& pattern, const std::map<std::string, std::string>& values) try {
    return ramptoon::fill_name(pattern, values);
} catch (const ramptoon::Error& error) {
    throw UsageError(error.what());
}

ramptoon::Model load_model(const std::string& file) {
    ramptoon::Model model = ramptoon::Model::load(file);
    warn(model.warnings());
    return model;
}

ramptoon::Look load_look(const Options& options) {
    std::vector<std::string> overrides;
    if (!options.shot.empty()) overrides.push_back("camera.shot=" + options.shot);
    if (!options.camera.empty()) overrides.push_back("camera.file=" + ramptoon::in_quotes(options.camera));
    for (const std::string& clip : options.clips) overrides.push_back("models.*.clip=" + ramptoon::in_quotes(clip));
    for (const std::string& weight : options.expressions) {
        size_t equals = weight.rfind('=');
        overrides.push_back(fmt::format("models.*.expressions.{:?}={}", weight.substr(0, equals),
                                        equals == std::string::npos ? "1" : weight.substr(equals + 1)));
    }
    overrides.insert(overrides.end(), options.overrides.begin(), options.overrides.end());
    return ramptoon::Look::load(options.look.empty() ? "anime" : options.look, overrides);
}

void info(const Options& options) {
    ramptoon::Model model = load_model(options.inputs.at(0));
    fmt::print("{}", options.json ? model.describe_as_json() : model.describe());
}

void look(const Options& options) {
    std::optional<ramptoon::Model> model;
    if (!options.inputs.empty()) model = load_model(options.inputs[0]);
    load_look(options);
    const std::string output = output_for(options);
    std::string base = options.look.empty() ? "anime" : options.look;
    if (fs::is_regular_file(base))
        base = fs::relative(base, fs::absolute(output.empty() ? "-" : output).parent_path()).string();
    std::string text =
        options.reference ? ramptoon::parameter_reference() : ramptoon::Look::starter(base, model ? &*model : nullptr);
    if (output.empty()) return fmt::print("{}", text);
    std::error_code error;
    if (ramptoon::is_there(output) && !fs::is_empty(output, error)) {
        throw ramptoon::Error(output + ": already exists, and may hold your work; remove it or choose another name");
    }
    ramptoon::save_text(text, output);
}

void ramps(const Options& options) {
    ramptoon::Look look = load_look(options);
    if (options.output.empty()) return fmt::print("{}", look.list_ramps(ramptoon::is_terminal(stdout)));
    const std::string output = filled_name(options.output);
    ramptoon::Stage({}, look).refuse_if_input(output);
    ramptoon::save(ramptoon::draw_ramp_chart(look, ramptoon::format_for(output)), output);
}

void import_ramps(const Options& options) {
    if (!options.output.empty()) throw UsageError("ramps import only prints; add >> FILE to append it to a look");
    fs::path file = options.inputs.at(0);
    std::vector<ramptoon::Ramp> ramps = ramptoon::import_ramps(file, options.as_data);
    std::string name = file.stem().string();
    ramptoon::Look blank = ramptoon::Look::load("blank");
    for (const ramptoon::NamedRamp& built_in : ramptoon::ramps_of(blank, ramptoon::Kind::DiffuseRamp)) {
        if (ramptoon::same_name(built_in.name, name)) name.insert(0, "my_");
    }
    for (size_t i = 0; i < ramps.size(); ++i) {
        fmt::print("{}[diffuse_ramps.{}]\n", i > 0 ? "\n" : "",
                   ramptoon::in_quotes(ramps.size() > 1 ? fmt::format("{}_{}", name, i) : name));
        for (const auto& [key, value] : ramps[i].as_toml()) fmt::print("{} = {}\n", key, value);
    }
}

void export_look(Options options) {
    sort_inputs(options);
    ramptoon::Look look = load_look(options);
    if (options.inputs.size() > 1) throw UsageError("export takes one model");
    std::vector<ramptoon::Model> models;
    if (!options.inputs.empty() || !look.lists_models())
        models.push_back(load_model(options.inputs.empty() ? "builtin:demo" : options.inputs[0]));
    ramptoon::Stage stage(models, look);
    warn(stage.warnings());
    options.exporting.output = output_for(options);
    try {
        for (const std::string& loss : ramptoon::export_look(stage, options.exporting)) say("not carried", loss);
    } catch (const ramptoon::Error& error) {
        if (error.kind() != ramptoon::ErrorKind::NotLicensed) throw;
        throw ramptoon::Error(fmt::format("{}; if that is you, say so with --i-hold-the-rights", error.what()),
                              error.kind());
    }
}

void studio(const Options& options) {
    std::vector<std::string> arguments = options.inputs;
    if (!options.output.empty()) arguments.push_back("--screenshot=" + options.output);
    ramptoon::switch_to_program("ramptoon-studio", arguments);
    throw ramptoon::Error(
        "cannot start ramptoon-studio: it is built only where Qt 6 is installed, which `./run studio` sees to");
}

void bake_face(const Options& options) {
    const std::vector<fs::path> masks(options.inputs.begin(), options.inputs.end());
    const std::string output = filled_name(options.output);
    ramptoon::refuse_if_input(output, masks);
    ramptoon::save(ramptoon::bake_face_map(masks, options.angles), output);
}

void devices() {
    for (const ramptoon::DeviceInfo& device : ramptoon::list_devices()) {
        std::string note = device.kind == "cpu"    ? ""
                           : !device.lacks.empty() ? ", unusable: it lacks " + device.lacks
                                                   : ", " + device.kind;
        fmt::print("{}  {}{}\n", device.kind == "cpu" ? "cpu" : "gpu", device.name, note);
    }
}

}  // namespace cli
