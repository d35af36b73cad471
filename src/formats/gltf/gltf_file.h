#pragma once

#include <map>

#include "asset/asset.h"
#include "core/json.h"
#include "formats/model_source.h"

namespace ramptoon {

/// An accessor's values as floats, one element after another.
struct Elements {
    std::vector<float> values;
    size_t width = 1;

    [[nodiscard]] size_t count() const { return values.size() / width; }

    /// Components that the accessor lacks are 1.
    template <int N>
    [[nodiscard]] glm::vec<N, float> get(size_t element) const {
        glm::vec<N, float> result(1);
        for (size_t i = 0; i < std::min<size_t>(N, width); ++i)
            result[static_cast<int>(i)] = values[element * width + i];
        return result;
    }
};

/// A glTF's JSON, and checked access to the bytes behind it.
class GltfFile {
public:
    explicit GltfFile(ModelSource& source);

    Json operator[](std::string_view key) const { return root_[key]; }
    [[nodiscard]] Json extension(std::string_view name) const { return root_.extension(name); }

    /// Each of these takes the JSON value that holds an index.
    ByteSpan view(const Json& index);
    Elements elements(const Json& index, size_t least_width);
    std::vector<uint32_t> integers(const Json& index);
    /// Null, with a warning, if its file is missing.
    std::shared_ptr<const Image> image(const Json& index);

    void spend(uint64_t bytes) { source_.spend(bytes); }

private:
    void note_input(const std::string& uri);
    ByteSpan buffer(const Json& index);
    ByteSpan slice(const Json& view);
    Bytes read_uri(const Json& uri);
    template <typename T>
    std::vector<T> read_accessor(const Json& accessor, size_t width);

    ModelSource& source_;
    Json root_;
    std::optional<ByteSpan> binary_chunk_;
    std::map<int, Bytes> buffers_;
    std::map<int, Bytes> decompressed_views_;
    std::map<int, std::shared_ptr<const Image>> images_;
};

}  // namespace ramptoon
