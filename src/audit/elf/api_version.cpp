#include "elf/code.h"

namespace ucxkit::audit {
namespace {

using namespace std::string_view_literals;

/// The offsets in `code` of each instruction that is `opcode` and then the distance to one of `targets`.
std::vector<size_t> references(const Segment &code, std::string_view opcode,
                               const std::vector<uint64_t> &targets)
{
    const size_t length = opcode.size() + sizeof(int32_t);
    std::vector<size_t> found;
    for (size_t at = code.bytes.find(opcode);
         at != std::string_view::npos && at + length <= code.bytes.size();
         at = code.bytes.find(opcode, at + 1)) {
        const auto distance = record_at<int32_t>(code.bytes, at + opcode.size());
        if (has(targets, code.address + at + length + static_cast<uint64_t>(distance))) {
            found.push_back(at);
        }
    }
    return found;
}

/// The first two arguments are set by "mov $1, %edi" and "mov $MINOR, %esi".
std::optional<int> minor_before(std::string_view code, size_t call)
{
    constexpr size_t reach = 256;
    const std::string_view before = code.substr(call - std::min(call, reach), std::min(call, reach));
    if (!contains(before, "\xbf\1\0\0\0"sv)) {
        return std::nullopt;
    }
    for (size_t at = before.size(); at-- > 0;) {
        if (before[at] == '\xbe' && at + 5 <= before.size() && before.substr(at + 2, 3) == "\0\0\0"sv) {
            return static_cast<unsigned char>(before[at + 1]);
        }
    }
    return std::nullopt;
}

/// The offsets of the calls through `slot`, and through its stub.
std::vector<size_t> calls_through(const Segment &code, uint64_t slot)
{
    std::vector<size_t> calls = references(code, "\xff\x15", {slot});
    std::vector<uint64_t> stubs;
    for (const size_t jump : references(code, "\xff\x25", {slot})) {
        // A stub in the PLT may start with endbr64, and with a prefix.
        append(stubs, {code.address + jump, code.address + jump - 4, code.address + jump - 5});
    }
    for (const std::string_view opcode : {"\xe8"sv, "\xe9"sv}) {
        append(calls, references(code, opcode, stubs));
    }
    return calls;
}

} // namespace

std::optional<int> api_minor_of(const Binary &binary)
{
    const auto import = std::find(binary.imports.begin(), binary.imports.end(), "ucp_init_version"sv);
    std::optional<int> newest;
    for (const Segment &segment : binary.segments) {
        if (binary.arch == "x86_64" && import != binary.imports.end() && segment.is_code) {
            for (const size_t call : calls_through(segment, import->slot)) {
                newest = std::max(newest, minor_before(segment.bytes, call));
            }
        }
    }
    return newest;
}

} // namespace ucxkit::audit
