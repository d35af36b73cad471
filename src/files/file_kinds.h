// What a file really is, for the message when it is not what was expected.
#pragma once

#include <string>

#include "files/files.h"

namespace ramptoon {

enum class FileUse { Model, Image, Look, Other };

/// Throws if the file starts as a known kind that cannot serve `use`, with what it is and what to do about it.
void refuse_wrong_kind(ByteSpan file, FileUse use);

/// Likewise by the name of a model, for the formats that start with no mark of their own.
void refuse_other_model_format(const Path& file);

/// By the extension, for the formats that ramptoon reads.
bool is_named_as_a_model(const Path& file);
bool is_named_as_a_motion(const Path& file);

}  // namespace ramptoon
