// ASCII FBX, in which a record is `Name: value, value { children }` and an array is `*count { a: numbers }`.
#include "core/words.h"
#include "formats/fbx/records.h"

namespace ramptoon::fbx {
namespace {

class TextParser {
public:
    explicit TextParser(ModelSource& source) : source_(source), text_(without_bom(as_text(source.bytes))) {}

    Document parse() {
        Record root;
        read_children(root, 0);
        const int64_t version = root["FBXHeaderExtension"]["FBXVersion"].integer();
        return {std::move(root), version, false};
    }

private:
    /// The next character that is not blank or in a comment, or 0 at the end.
    char peek() {
        while (at_ < text_.size()) {
            const char next = text_[at_];
            if (next != ';' && next != ',' && static_cast<uint8_t>(next) > ' ') return next;
            at_ = next == ';' ? std::min(text_.find_first_of("\r\n", at_), text_.size()) : at_ + 1;
        }
        return 0;
    }

    std::string_view read_until(std::string_view ends) {
        const size_t end = ends.size() == 1 ? text_.find(ends[0], at_) : text_.find_first_of(ends, at_);
        if (end == std::string_view::npos) fail("truncated: it ends within a record");
        const size_t start = std::exchange(at_, end);
        return text_.substr(start, end - start);
    }

    [[noreturn]] void reject() const {
        fail("damaged: line {} is not FBX", 1 + std::ranges::count(text_.substr(0, at_), '\n'));
    }

    void read_children(Record& parent, uint64_t depth) {
        if (depth > limits::NESTING)
            fail(ErrorKind::OverLimit, "its records are nested past the limit of {}", limits::NESTING);
        for (char next = peek(); next != (depth > 0 ? '}' : 0); next = peek()) {
            if (next == 0) fail("truncated: it ends within a record");
            if (next == '}') reject();
            if (next == '{') {
                if (parent.children.empty()) reject();
                ++at_;
                read_children(parent.children.back(), depth + 1);
                ++at_;
            } else {
                read_word(parent);
            }
        }
    }

    /// The name of a new record, or a field of the last one.
    void read_word(Record& parent) {
        const char first = text_[at_];
        const std::string_view word = first == '"' || first == '*' ? "" : read_until(" \t\r\n,:;{}\"");
        if (text_[at_] == ':') {
            ++at_;
            source_.spend(RECORD_BYTES);
            parent.children.push_back({word, {}, {}});
            return;
        }
        if (parent.children.empty()) reject();
        source_.spend(FIELD_BYTES);
        parent.children.back().fields.push_back(first == '"'   ? read_string()
                                                : first == '*' ? read_array()
                                                               : field_from(word));
    }

    Field read_string() {
        ++at_;
        const std::string_view text = read_until("\"");
        ++at_;
        return text;
    }

    Field read_array() {
        read_until("{");
        ++at_;
        std::string_view numbers = read_until("}");
        ++at_;
        if (const size_t label = numbers.find("a:"); label != std::string_view::npos) numbers.remove_prefix(label + 2);
        return Array{as_bytes(numbers), 0};
    }

    static Field field_from(std::string_view word) {
        int64_t whole = 0;
        const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), whole);
        if (error == std::errc() && end == word.data() + word.size()) return whole;
        if (const std::optional<double> number = decimal_from(word)) return *number;
        return word;
    }

    ModelSource& source_;
    std::string_view text_;
    size_t at_ = 0;
};

}  // namespace

Document parse_text(ModelSource& source) { return TextParser(source).parse(); }

}  // namespace ramptoon::fbx
