#include "describe.h"

#include <fmt/format.h>
#include <ramptoon/look.h>

namespace cli {
namespace {

std::vector<const CLI::App*> commands_of(const CLI::App& app) {
    return app.get_subcommands([](const CLI::App* command) { return !command->get_group().empty(); });
}

std::string roff(const std::string& text) {
    std::string escaped = "\\&";
    for (char c : text) escaped += c == '-' ? "\\-" : std::string(1, c);
    return escaped;
}

/// The values between braces in its type, as in TEXT:{cpu,gpu}.
std::string choices_of(const CLI::Option& option) {
    if (option.check_name("--look")) return fmt::to_string(fmt::join(ramptoon::Look::built_in_names(), " "));
    std::string type = option.get_type_name();
    size_t open = type.find('{');
    std::ranges::replace(type, ',', ' ');
    return open == std::string::npos ? "" : type.substr(open + 1, type.find('}') - open - 1);
}

std::string man_section(const CLI::App& command, const std::string& path) {
    std::string text = fmt::format(".SS {}\n{}.\n", roff(path), roff(command.get_description()));
    for (const CLI::Option* option : command.get_options()) {
        if (option == command.get_help_ptr()) continue;
        std::string value = option->get_expected_min() == 0 || option->get_positional()
                                ? ""
                                : option->get_type_name().substr(0, option->get_type_name().find(':'));
        text += fmt::format(
            ".TP\n\\fB{}\\fR {}\n{}{}\n", roff(option->get_name(option->get_positional(), true)), roff(value),
            roff(option->get_description()),
            choices_of(*option).empty() || option->check_name("--look") ? "" : roff(" (" + choices_of(*option) + ")"));
    }
    for (const CLI::App* inner : commands_of(command)) text += man_section(*inner, path + " " + inner->get_name());
    return text;
}

}  // namespace

std::string man_page(const CLI::App& app) {
    std::string text = fmt::format(
        ".TH RAMPTOON 1 \"\" \"{}\"\n.SH NAME\nramptoon \\- a toon renderer\n.SH SYNOPSIS\n.B ramptoon\nCOMMAND "
        "[INPUT...] [OPTION...]\n.SH DESCRIPTION\n{}\n.SH COMMANDS\n",
        app.version(), app.get_description());
    for (const CLI::App* command : commands_of(app)) text += man_section(*command, "ramptoon " + command->get_name());
    return text +
           ".SH EXIT STATUS\n0 when done, 1 for bad input or a failed write, 2 for bad usage.\n.SH SEE ALSO\nThe "
           "manual, in share/doc/ramptoon.\n";
}

std::string bash_completion(const CLI::App& app) {
    std::string names;
    std::string cases;
    for (const CLI::App* command : commands_of(app)) {
        names += command->get_name() + " ";
        std::string options;
        std::string first_words;
        for (const CLI::App* inner : commands_of(*command)) first_words += inner->get_name() + " ";
        for (const CLI::Option* option : command->get_options()) {
            (option->get_positional() ? first_words : options) +=
                (option->get_positional() ? choices_of(*option) : option->get_name()) + " ";
            if (!option->get_positional() && !choices_of(*option).empty())
                cases += fmt::format("        {},{},*) words='{}' ;;\n", command->get_name(), option->get_name(),
                                     choices_of(*option));
        }
        cases += fmt::format("        {0},*,-*) words='{1}' ;;\n        {0},{0},*) words='{2}' ;;\n",
                             command->get_name(), options, first_words);
    }
    return fmt::format(
        "_ramptoon() {{\n    local words=\n    [[ $COMP_CWORD -gt 1 ]] || words='{}'\n    [[ $COMP_CWORD -eq 1 ]] || "
        "case ${{COMP_WORDS[1]}},$3,$2 in\n{}    esac\n"
        "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$2\")\n}}\ncomplete -o default -F _ramptoon "
        "ramptoon\n",
        names, cases);
}

}  // namespace cli
