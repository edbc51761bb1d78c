#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace ucxkit {

/// The bytes of a size such as "16mb", as UCX reads it; nothing for other text.
std::optional<uint64_t> bytes_in(const std::string &size);

/// For UCX to read, as in "64K".
std::string size_as_setting(uint64_t bytes);

/// For people, as in "64 KiB". It drops at most a tenth.
std::string size_in_words(uint64_t bytes, const char *smallest_unit = "bytes");

} // namespace ucxkit
