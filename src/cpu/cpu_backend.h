#pragma once

#include "cpu/kernel.h"
#include "frame/frame.h"

namespace ramptoon {

std::unique_ptr<Backend> make_cpu_backend(const Kernels& kernels);

}  // namespace ramptoon
