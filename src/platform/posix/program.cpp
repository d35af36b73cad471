#include "platform/program.h"

#include <unistd.h>

#include <csignal>

namespace ramptoon {
namespace {

volatile std::sig_atomic_t caught_signal = 0;

}  // namespace

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void catch_stop_signals() {
    struct sigaction action {};
    action.sa_handler = [](int number) { caught_signal = number; };
    action.sa_flags = SA_RESETHAND | SA_RESTART;
    for (int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction before {};
        bool is_ignored = sigaction(number, nullptr, &before) != 0 || before.sa_handler == SIG_IGN;  // as under nohup
        if (!is_ignored) sigaction(number, &action, nullptr);
    }
}

int stop_signal() { return caught_signal; }

void switch_to_program(const std::filesystem::path& name, std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), std::filesystem::read_symlink("/proc/self/exe").replace_filename(name));
    std::vector<char*> words;
    for (std::string& argument : arguments) words.push_back(argument.data());
    words.push_back(nullptr);
    execv(words[0], words.data());
}

}  // namespace ramptoon
