// The command line's grammar, and its exit statuses.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>

#include "commands.h"
#include "describe.h"

namespace cli {
namespace {

void parse_size(const std::string& text, ramptoon::View& view) {
    const char* end = text.data() + text.size();
    auto width = std::from_chars(text.data(), end, view.width);
    bool has_cross = width.ec == std::errc() && width.ptr != end && (*width.ptr == 'x' || *width.ptr == 'X');
    auto height = std::from_chars(has_cross ? width.ptr + 1 : end, end, view.height);
    if (height.ec != std::errc() || height.ptr != end || view.width < 1 || view.height < 1) {
        throw CLI::ValidationError("--size", "expected WIDTHxHEIGHT, as in 1920x1080, not " + text);
    }
}

/// An option that takes one of `names`, which are in the order of the enum.
template <typename Enum>
void add_choice(CLI::App& command, const std::string& name, Enum& value, const std::vector<std::string>& names,
                const std::string& help) {
    auto choose = [&value, names](const std::string& chosen) {
        value = static_cast<Enum>(std::ranges::find(names, chosen) - names.begin());
    };
    command.add_option_function<std::string>(name, choose, help)->transform(CLI::IsMember(names, CLI::ignore_case));
}

void add_look_options(CLI::App& command, Options& options) {
    command
        .add_option("--look", options.look,
                    fmt::format("A look file, or one of: {}. Default: anime",
                                fmt::join(ramptoon::Look::built_in_names(), ", ")))
        ->type_name("NAME|FILE");
    command
        .add_option("--set", options.overrides, "Any key of the look file, as in lights.key.intensity=2; repeatable")
        ->type_name("PATH=VALUE")
        ->allow_extra_args(false);
}

std::pair<int, int> parse_range(const std::string& text) {
    std::pair range(0, 0);
    const char* end = text.data() + text.size();
    auto parsed = std::from_chars(text.data(), end, range.first);
    range.second = range.first;
    if (parsed.ec == std::errc() && parsed.ptr != end && *parsed.ptr == '-')
        parsed = std::from_chars(parsed.ptr + 1, end, range.second);
    if (parsed.ec != std::errc() || parsed.ptr != end || range.first < 0 || range.first > range.second) {
        throw CLI::ValidationError("--frames", "expected FIRST-LAST, as in 0-47, not " + text);
    }
    return range;
}

/// What `render` and `sheet` share.
void add_drawing_options(CLI::App& command, Options& options, const std::string& size_help) {
    command.add_option(
        "input", options.inputs,
        "glTF, GLB, VRM, FBX, OBJ, PMX or PMD files or zips of them, and perhaps a motion and a look file");
    add_look_options(command, options);
    command
        .add_option_function<std::string>(
            "--size", [&](const std::string& text) { parse_size(text, options.job.view); }, size_help)
        ->type_name("WxH");
    command.add_option("--shot", options.shot, "Automatic framing")
        ->transform(CLI::IsMember({"full", "bust", "face"}, CLI::ignore_case));
    command.add_option("--clip", options.clips, "A clip in the model, or a file to retarget")
        ->type_name("NAME|FILE")
        ->allow_extra_args(false);
    command.add_option("--expression", options.expressions, "As in happy=1; repeatable")
        ->type_name("NAME=WEIGHT")
        ->allow_extra_args(false);
    command.add_option("--fps", options.job.view.fps, "Frames a second. Default: 24")->check(CLI::Range(0.01, 1000.0));
    add_choice(command, "--device", options.device, {"auto", "cpu", "gpu"}, "What draws. Default: auto");
    command.add_option_function<int>("--threads", ramptoon::limit_threads, "Default: the cores this process may use")
        ->check(CLI::Range(1, 4096));
    command.add_flag("--skip-existing", options.job.skip_existing, "Leave alone the files that are there and whole");
    command.add_flag("--stats", options.stats, "Print counts and times as a line of JSON");
}

void add_render(CLI::App& app, Options& options) {
    CLI::App& command =
        *app.add_subcommand("render", "Draw models; with none, the demo")->callback([&] { render(options); });
    command
        .add_option("-o,--output", options.output,
                    ".png, .jpg, .webp, .exr, .svg, .psd, .mp4, .webm or .gif; may hold {frame}, and {model} to draw "
                    "each input alone. Default: {model}.png")
        ->type_name("FILE");
    add_drawing_options(command, options, "Default: 1920x1080");
    command.add_option("--camera", options.camera, "A VMD, FBX or glTF whose camera to follow")->type_name("FILE");
    add_choice(command, "--pass", options.job.view.pass, {ramptoon::PASS_NAMES.begin(), ramptoon::PASS_NAMES.end()},
               "A debug view or a compositing pass instead of the picture");
    command.add_flag("--layers", options.job.layers, "Put every compositing pass into the .exr too");
    command.add_option("--dpi", options.job.dpi, "Pixels to the inch, to record in a .png, .jpg, .psd or .svg")
        ->check(CLI::Range(1.0, 30000.0));
    command.add_option("--turntable", options.turntable, "This many frames of one orbit")
        ->check(CLI::Range(1, 1000000));
    command.add_option("--time", options.time, "A still this many seconds into the animation")
        ->check(CLI::Range(0.0, 86400.0));
    command.add_option("--duration", options.duration, "Seconds of frames, from --time. Default: the whole animation")
        ->check(CLI::Range(0.0, 86400.0));
    command
        .add_option_function<std::string>(
            "--frames", [&](const std::string& text) { options.job.range = parse_range(text); },
            "Only these frames, counted from 0")
        ->type_name("A-B");
}

void add_sheet(CLI::App& app, Options& options) {
    CLI::App& command =
        *app.add_subcommand("sheet", "Draw a sprite sheet of clips, and its JSON")->callback([&] { sheet(options); });
    command.preparse_callback([&](size_t) { options.job.view = options.sheet.cell; });
    command.add_option("-o,--output", options.output, "A .png; may hold {model}")->type_name("FILE")->required();
    add_drawing_options(command, options, "Of one cell. Default: 128x128");
    command.add_option("--directions", options.sheet.directions, "How many sides to draw each clip from")
        ->check(CLI::Range(1, 360));
    command.add_option("--padding", options.sheet.padding, "Pixels between cells. Default: 2")
        ->check(CLI::Range(0, 256));
    command.add_flag("--normals", options.sheet.normals, "Also a matching sheet of normals");
    command.add_flag("--pixel-art", options.sheet.pixel_art, "No antialiasing, and lines of one pixel");
    auto choose_palette = [&](const std::string& text) {
        int count = 0;
        bool is_count = std::from_chars(text.data(), text.data() + text.size(), count).ptr == text.data() + text.size();
        if (is_count && (count < 1 || count > 1024))
            throw CLI::ValidationError("--palette", "expected 1 to 1024 colours, or an image");
        options.sheet.palette = is_count ? decltype(options.sheet.palette)(count) : std::filesystem::path(text);
    };
    command
        .add_option_function<std::string>("--palette", choose_palette,
                                          "How many colours to keep, or an image of those to use")
        ->type_name("N|FILE");
}

void add_ramps(CLI::App& app, Options& options) {
    CLI::App* list = app.add_subcommand("ramps", "List the ramps of both atlases, or import one");
    list->callback([&options, list] { list->get_subcommands().empty() ? ramps(options) : import_ramps(options); });
    list->add_option("-o,--output", options.output, "Draw them, each on a ball")->type_name("FILE");
    add_look_options(*list, options);
    CLI::App* import = list->add_subcommand("import", "Print a ramp from another program as a look file writes it");
    import->add_option("file", options.inputs, "An Unreal .csv or .json, a Godot .tres or .tscn, or an image")
        ->required()
        ->expected(1);
    import->add_option("-o,--output", options.output)->group("");  // so that it can be refused in plain words
    import->add_flag("--data", options.as_data, "Do not decode it from sRGB: for the three-point model");
}

void add_export(CLI::App& app, Options& options) {
    CLI::App& command =
        *app.add_subcommand("export", "Take a look into an engine")->callback([&] { export_look(options); });
    add_choice(command, "target", options.exporting.target,
               {ramptoon::TARGET_NAMES.begin(), ramptoon::TARGET_NAMES.end()}, "What for");
    command.get_option("target")->required();
    command.add_option("input", options.inputs, "A model, and perhaps a look file");
    command.add_option("-o,--output", options.output, "A folder; for vrm, a file")->type_name("PATH")->required();
    add_look_options(command, options);
    command.add_flag("--i-hold-the-rights", options.exporting.holds_rights,
                     "Change a VRM although its terms forbid others to");
}

void add_other_commands(CLI::App& app, Options& options) {
    CLI::App* command =
        app.add_subcommand("info", "List a model's materials, clips, expressions and licence terms")->callback([&] {
            info(options);
        });
    command->add_option("model", options.inputs, "A model file")->required()->expected(1);
    command->add_flag("--json", options.json, "As JSON");

    command = app.add_subcommand("look", "Write a short look file to start from")->callback([&] { look(options); });
    command->add_option("model", options.inputs, "A model whose materials to list in it")->expected(1);
    command->add_option("-o,--output", options.output, "Default: print it")->type_name("FILE");
    command->add_option("--look", options.look, "Its base. Default: anime")->type_name("NAME|FILE");
    command->add_flag("--reference", options.reference, "Instead, list every key as Markdown");

    command = app.add_subcommand("bake-face", "Make a face threshold map from painted masks")->callback([&] {
        bake_face(options);
    });
    command
        ->add_option("masks", options.inputs,
                     "White where lit, for a light going from the front round the character's left")
        ->required();
    command->add_option("-o,--output", options.output, "A .png")->type_name("FILE")->required();
    command->add_option("--angles", options.angles, "Degrees from the front for each mask. Default: 0 to 180, evenly")
        ->delimiter(',')
        ->allow_extra_args(false);

    command = app.add_subcommand("studio", "Design a look by eye")->callback([&] { studio(options); });
    command->add_option("input", options.inputs, "Models, and perhaps a look file");
    command->add_option("--screenshot", options.output, "Save the window after its first full frame, and quit")
        ->type_name("FILE");

    app.add_subcommand("devices", "List what can draw")->callback(devices);
}

int run(int argc, char** argv) {
    Options options;
    CLI::App app("Turns a glTF or VRM character into a picture that looks drawn.", "ramptoon");
    app.set_version_flag("--version", fmt::format("ramptoon {}", ramptoon::version()));
    app.require_subcommand(1);
    app.failure_message([](const CLI::App*, const CLI::Error& error) {
        return ramptoon::printable(error.what()) + "\nRun with --help for more information.\n";
    });
    add_render(app, options);
    add_sheet(app, options);
    add_ramps(app, options);
    add_export(app, options);
    add_other_commands(app, options);
    app.add_subcommand("man-page")->group("")->callback([&] { fmt::print("{}", man_page(app)); });
    app.add_subcommand("bash-completion")->group("")->callback([&] { fmt::print("{}", bash_completion(app)); });
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : 2;
    }
    if (std::fflush(stdout) != 0) throw ramptoon::Error("cannot write to the standard output");
    return 0;
}

int report(const char* message, int status) {
    // A message about a look file says where first, as a compiler's does.
    bool labelled = std::string_view(message).find(": error: ") != std::string_view::npos;
    say(labelled ? "" : "error", message);
    return status;
}

}  // namespace
}  // namespace cli

int main(int argc, char** argv) {
    try {
        return cli::run(argc, argv);
    } catch (const cli::UsageError& error) {
        return cli::report(error.what(), 2);
    } catch (const cli::Interrupted& stop) {
        return cli::report("interrupted; the files that were written are whole", 128 + stop.signal);
    } catch (const std::bad_alloc&) {
        return cli::report("out of memory", 1);
    } catch (const std::exception& error) {
        return cli::report(error.what(), 1);
    }
}
