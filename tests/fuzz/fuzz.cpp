// libFuzzer's entry. scripts/fuzz runs it, and names the reader in the environment.
#include "readers.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {  // NOLINT(readability-identifier-naming)
    static const std::string READER = std::getenv("READER") ? std::getenv("READER") : "model";
    ramptoon::limit_threads(1);
    try {
        (READER == "look"    ? ramptoon::try_look
         : READER == "ramps" ? ramptoon::try_ramps
                             : ramptoon::try_model)({reinterpret_cast<const char*>(data), size}, "scratch");
    } catch (const ramptoon::Error&) {  // a message is a right answer
    }
    return 0;
}
