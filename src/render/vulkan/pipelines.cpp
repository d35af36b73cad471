#include "render/vulkan/pipelines.h"

#include <algorithm>

#include "core/embedded.h"

namespace ramptoon {

EmbeddedFiles compiled_shaders();

Pipelines::Pipelines(const Gpu& gpu) {
    vk::DescriptorSetLayoutBinding binding{0, vk::DescriptorType::eUniformBuffer, 1, vk::ShaderStageFlagBits::eCompute};
    uniform_layout_ = gpu.device.createDescriptorSetLayout({.bindingCount = 1, .pBindings = &binding});
    layout_ = gpu.device.createPipelineLayout({.setLayoutCount = 1, .pSetLayouts = &*uniform_layout_});
    for (std::string_view name : NAMES) {
        std::string_view code = std::ranges::find(compiled_shaders(), name, &EmbeddedFile::name)->contents;
        auto module = gpu.device.createShaderModule(
            {.codeSize = code.size(), .pCode = reinterpret_cast<const uint32_t*>(code.data())});
        vk::ComputePipelineCreateInfo info{
            .stage = {.stage = vk::ShaderStageFlagBits::eCompute, .module = *module, .pName = "main"},
            .layout = *layout_};
        pipelines_.push_back(gpu.device.createComputePipeline(nullptr, info));
    }
}

void Pipelines::record(const vk::raii::CommandBuffer& commands, vk::DescriptorSet set, const Uniforms& uniforms,
                       vk::Buffer counters, const std::function<void(uint32_t)>& after) const {
    using Stage = vk::PipelineStageFlagBits;
    using Access = vk::AccessFlagBits;
    const auto& [frame, band] = uniforms;
    int primitives = 2 * (frame.triangle_count + frame.fin_count);
    int bins = band.tiles.x * band.tiles.y + band.regions.x * band.regions.y;
    int pixels = frame.size.x * band.rows;
    int glow = frame.sampling == SAMPLING_GLOW ? pixels : 0;
    const std::array<int, NAMES.size()> items{
        frame.vertex_count, primitives, bins, primitives, NONE, NONE, pixels, glow, glow};

    commands.bindDescriptorSets(vk::PipelineBindPoint::eCompute, *layout_, 0, set, {});
    for (uint32_t step = 0; step < NAMES.size(); ++step) {
        // Only the first step waits for transfers, which are this frame's uploads.
        vk::MemoryBarrier barrier{.srcAccessMask = step == 0 ? Access::eTransferWrite : Access::eShaderWrite,
                                  .dstAccessMask = Access::eShaderRead | Access::eShaderWrite | Access::eUniformRead |
                                                   Access::eIndirectCommandRead};
        commands.pipelineBarrier(step == 0 ? Stage::eTransfer : Stage::eComputeShader,
                                 Stage::eComputeShader | Stage::eDrawIndirect, {}, barrier, {}, {});
        commands.bindPipeline(vk::PipelineBindPoint::eCompute, *pipelines_[step]);
        if (items[step] == NONE) {
            commands.dispatchIndirect(counters, NAMES[step] == "raster" ? offsetof(Counters, tile_groups)
                                                                        : offsetof(Counters, fragment_groups));
        } else if (items[step] > 0) {
            int groups = (items[step] + GROUP_THREADS - 1) / GROUP_THREADS;
            commands.dispatch(std::min(groups, GROUPS_ACROSS), (groups + GROUPS_ACROSS - 1) / GROUPS_ACROSS, 1);
        }
        after(step);
    }
}

}  // namespace ramptoon
