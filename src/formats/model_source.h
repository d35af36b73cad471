#pragma once

#include "formats/resolver.h"
#include "image/image.h"

namespace ramptoon {

using SharedImage = std::shared_ptr<const Image>;

/// What a reader is given. It keeps count of what the model costs, since a small file can name the same data many
/// times.
class ModelSource {
public:
    ModelSource(Path file_name, Bytes file, Resolver files, std::stop_token stop = {})
        : name(std::move(file_name)), bytes(std::move(file)), resolver(std::move(files)), stop_(std::move(stop)) {}

    /// Counts decoded bytes against the limit. It is also where reading is cancelled.
    void spend(uint64_t count);

    /// What a search for a file and a material are counted as, so that the limit bounds them too.
    static constexpr uint64_t COST_OF_A_SEARCH = limits::FILE_BYTES / limits::NAMED_FILES;
    static constexpr uint64_t COST_OF_A_MATERIAL = 8192;

    /// An image that is within the model. Its pixels count against the limit.
    SharedImage embedded_image(const std::string& image_name, Bytes file, Bytes mask = {});

    /// One that the model names, by any of these spellings. Null, with a warning, if it is missing.
    SharedImage named_image(const std::vector<std::string>& spellings);

    /// `colors`, or white if that is null, with its alpha from `mask`.
    SharedImage masked_image(const SharedImage& colors, const SharedImage& mask);

    Path name;
    Bytes bytes;
    Resolver resolver;
    Warnings warnings;
    bool has_shift_jis = false;  // names that were not UTF-8, and may have been misread

private:
    std::stop_token stop_;
    uint64_t spent_ = 0;
    uint64_t texels_ = 0;
    std::map<std::string, SharedImage> named_;
    std::map<std::pair<SharedImage, SharedImage>, SharedImage> masked_;
};

}  // namespace ramptoon
