#include "core/byte_reader.h"
#include "formats/fbx/records.h"

namespace ramptoon::fbx {
namespace {

class BinaryParser {
public:
    explicit BinaryParser(ModelSource& source)
        : source_(source),
          order_(source.bytes.size() > 22 && source.bytes[22] != 0 ? std::endian::big : std::endian::little),
          file_(source.bytes, order_) {}

    Document parse() {
        file_.take(23);
        version_ = file_.get<uint32_t>();
        Document document{{}, version_, true};
        file_.enter("records");
        if (version_ >= 7000) read_children(document.root, UINT64_MAX, 0);
        return document;
    }

private:
    uint64_t read_size() { return version_ >= 7500 ? file_.get<uint64_t>() : file_.get<uint32_t>(); }

    /// Up to `end`, or to a record of zeros.
    void read_children(Record& parent, uint64_t end, uint64_t depth) {
        if (depth > limits::NESTING)
            fail(ErrorKind::OverLimit, "its records are nested past the limit of {}", limits::NESTING);
        while (file_.offset() < end) {
            const size_t start = file_.offset();
            const uint64_t own_end = read_size();
            const uint64_t fields = read_size();
            read_size();
            const std::string_view name = as_text(file_.take(file_.get<uint8_t>()));
            if (own_end == 0) return;
            if (own_end > source_.bytes.size())
                fail("truncated or damaged: the record at byte {} runs past the end of the file", start);
            if (fields > file_.left()) fail("damaged: the record at byte {} has too many values", start);
            source_.spend(RECORD_BYTES + fields * sizeof(Field));
            Record& record = parent.children.emplace_back(Record{name, {}, {}});
            record.fields.reserve(fields);
            for (uint64_t i = 0; i < fields; ++i) record.fields.push_back(read_field());
            read_children(record, own_end, depth + 1);
            if (file_.offset() > own_end) fail("damaged: the record at byte {} is longer than it says", start);
            file_.take(own_end - file_.offset());
        }
    }

    Field read_field() {
        switch (const char type = file_.get<char>()) {
            case 'B':
            case 'C':
            case 'Z': return int64_t{file_.get<uint8_t>()};
            case 'Y': return int64_t{file_.get<int16_t>()};
            case 'I': return int64_t{file_.get<int32_t>()};
            case 'L': return file_.get<int64_t>();
            case 'F': return double{file_.get<float>()};
            case 'D': return file_.get<double>();
            case 'R':
            case 'S': return as_text(file_.take(file_.get<uint32_t>()));
            case 'b':
            case 'c':
            case 'd':
            case 'f':
            case 'i':
            case 'l': {
                const auto count = file_.get<uint32_t>();
                const bool is_deflated = file_.get<uint32_t>() != 0;
                return Array{file_.take(file_.get<uint32_t>()), type, count, is_deflated, order_};
            }
            default: fail("damaged: byte {} starts no kind of value", file_.offset() - 1);
        }
    }

    ModelSource& source_;
    std::endian order_;
    ByteReader file_;
    uint32_t version_ = 0;
};

}  // namespace

Document parse_binary(ModelSource& source) { return BinaryParser(source).parse(); }

}  // namespace ramptoon::fbx
