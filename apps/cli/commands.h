#pragma once

#include <ramptoon/ramptoon.h>

namespace cli {

/// The command line asks for something that cannot be meant: exit status 2.
struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct Interrupted {
    int signal;
};

struct Options {
    std::vector<std::string> inputs;
    std::string output;
    std::string look;
    std::vector<std::string> overrides;
    std::string shot;
    std::vector<std::string> clips;
    std::string camera;
    std::vector<std::string> expressions;
    ramptoon::Device device = ramptoon::Device::Auto;
    ramptoon::Job job;
    ramptoon::Sheet sheet;
    std::optional<double> time;
    std::optional<double> duration;
    int turntable = 0;
    std::vector<float> angles;
    ramptoon::Export exporting;
    bool as_data = false;
    bool stats = false;
    bool json = false;
    bool reference = false;
};

void render(Options options);
void sheet(Options options);
void export_look(Options options);
void import_ramps(const Options& options);
void studio(const Options& options);
void info(const Options& options);
void look(const Options& options);
void ramps(const Options& options);
void bake_face(const Options& options);
void devices();

/// Moves a look file or a motion among the inputs to where `--look`, `--clip` or `--camera` would have put it.
void sort_inputs(Options& options);

/// In any letter case.
bool has_extension(const std::string& file, std::string_view extension);

/// As `ramptoon::fill_name`, but a name that it refuses is bad usage.
std::string filled_name(const std::string& pattern, const std::map<std::string, std::string>& values = {});

/// Prints a line to stderr, such as "warning: TEXT", with nothing in it that a terminal would obey.
void say(std::string_view label, std::string_view text);

/// These print the warnings of what they load.

ramptoon::Model load_model(const std::string& file);
ramptoon::Look load_look(const Options& options);
void warn(const std::vector<std::string>& warnings);

}  // namespace cli
