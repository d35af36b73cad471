#pragma once

#include "render/vulkan/gpu.h"

namespace ramptoon {

#include "render/vulkan/band.glsl"

struct Uniforms {
    FrameData frame;
    BandData band;
};
static_assert(sizeof(FrameData) == offsetof(FrameData, has_hull) + sizeof(int), "GLSL would lay this out otherwise");

/// The compute pipelines, and the order in which they draw a band.
class Pipelines {
public:
    static constexpr std::array<std::string_view, 9> NAMES{"project", "count",   "allot",       "list",     "raster",
                                                           "shade",   "resolve", "blur_across", "blur_down"};

    explicit Pipelines(const Gpu& gpu);

    [[nodiscard]] const vk::DescriptorSetLayout& uniform_layout() const { return *uniform_layout_; }

    /// Calls `after(i)` once step i is recorded.
    void record(const vk::raii::CommandBuffer& commands, vk::DescriptorSet set, const Uniforms& uniforms,
                vk::Buffer counters, const std::function<void(uint32_t)>& after) const;

private:
    vk::raii::DescriptorSetLayout uniform_layout_{nullptr};
    vk::raii::PipelineLayout layout_{nullptr};
    std::vector<vk::raii::Pipeline> pipelines_;
};

}  // namespace ramptoon
