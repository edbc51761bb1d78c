#pragma once

#include "common/text.h"

#include <array>
#include <optional>

/// Reads what UCX prints of itself: its log, and its descriptions of a context and an endpoint.
namespace ucxkit::probe {

enum class Operation { tag, put, get };
inline constexpr std::array operations = {Operation::tag, Operation::put, Operation::get};

inline const char *name_of(Operation operation)
{
    return operation == Operation::tag ? "tag" : operation == Operation::put ? "put" : "get";
}

/// A transport on one device, which a context offers.
struct Resource {
    std::string transport;
    std::string device;
    /// It only sets up the connections of another.
    bool is_auxiliary = false;
};

std::vector<Resource> resources_in(std::string_view context_description);

/// The transports of an endpoint, by what they are for.
struct Lanes {
    Strings messages;
    Strings large_messages;
    /// Empty if put and get are played with messages, or if tables of protocols say instead.
    Strings remote_memory;
    /// UCX's lines, which are equal for endpoints that are alike.
    std::string text;
    /// Those of the lanes for messages of any size.
    Strings devices;

    Strings transports_for(Operation operation) const;
};

Lanes lanes_in(std::string_view endpoint_description);

/// The transports in the last table of protocols for the operation; nothing if the text has none.
/// A table counts if it is for host memory on both sides, or with `is_for_gpu` on neither.
std::optional<Strings> transports_in_table(std::string_view text, Operation operation, bool is_for_gpu);

size_t count_errors_in(std::string_view log);

/// The first error in the log, or else the first warning; or else what the process said besides. Or "".
std::string complaint_in(std::string_view log);

/// The gravest line that tells of trouble, and whose text or source file has one of the words. Or "".
std::string complaint_about(const Strings &subjects, std::string_view log);

} // namespace ucxkit::probe
