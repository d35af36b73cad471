#pragma once

#include <stdexcept>

namespace ramptoon {

/// Bad input, a failed write or a failed device. The message names the cause and is meant for the user.
/// The library never prints and never exits.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

}  // namespace ramptoon
