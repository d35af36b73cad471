// libFuzzer's entry. scripts/fuzz builds and runs it.
#include "platform/system.h"
#include "readers.h"

namespace {

const std::string& reader() {
    static const std::string NAME = ramptoon::environment_variable("READER");
    return NAME;
}

/// A reader such as "pmx" starts from the samples of that extension, and "image" from all that are images.
bool is_sample_for_reader(const std::string& extension) {
    const bool is_image = extension == ".tga" || extension == ".bmp" || extension == ".dds" || extension == ".psd";
    return reader() == "image" ? is_image : extension == "." + reader() || (reader() == "obj" && extension == ".mtl");
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {  // NOLINT(readability-identifier-naming)
    ramptoon::limit_threads(1);
    for (const auto& [name, bytes] : ramptoon::sample_files()) {
        if (is_sample_for_reader(ramptoon::extension_of(name))) ramptoon::save_text(bytes, "corpus/" + name);
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    using namespace ramptoon;
    const std::string_view bytes = as_text({data, size});
    try {
        if (reader() == "model" || reader() == "look" || reader() == "ramps") {
            (reader() == "model" ? try_model : reader() == "look" ? try_look : try_ramps)(bytes, "scratch");
        } else {
            try_as(bytes.starts_with("newmtl") ? ".mtl" : "." + reader(), bytes);
        }
    } catch (const Error&) {  // the right answer to bad input
    }
    return 0;
}
