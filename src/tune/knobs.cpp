#include "knobs.h"

#include "base/text.h"

#include <fmt/format.h>

namespace tune {
namespace {

constexpr size_t kib = 1024;

std::string spell_size(size_t size, const Library & /*library*/)
{
    return size < kib * kib ? fmt::format("{}K", size / kib) : fmt::format("{}M", size / kib / kib);
}

/// From 1.17 the value has a part for this node, and one for the others. Returns the second, or "".
std::string rendezvous_between_nodes(const Library &library)
{
    if (audit::is_older(library.version, "1.17")) {
        return "";
    }
    const std::string present = library.present.at("UCX_RNDV_THRESH");
    const size_t label = present.find("inter:");
    return label == std::string::npos ? "inter:" + present : present.substr(label);
}

std::string spell_rendezvous(size_t size, const Library &library)
{
    const std::string elsewhere = rendezvous_between_nodes(library);
    const std::string here = spell_size(size, library);
    return elsewhere.empty() ? here : "intra:" + here + "," + elsewhere;
}

std::string network_and_gpu(const Library &library)
{
    return library.has_gpu ? "the network and GPU memory" : "the network";
}

std::string rendezvous_also_governs(const Library &library)
{
    if (rendezvous_between_nodes(library).empty()) {
        return network_and_gpu(library);
    }
    return library.has_gpu ? "GPU memory" : "";
}

std::string nothing_else(const Library & /*library*/)
{
    return "";
}

std::string rendezvous_cost(size_t size)
{
    return fmt::format("A message below {} that arrives before its receive is buffered whole: "
                       "64 of them take up to {}.",
                       size_text(size), size_text(64 * size));
}

std::string zero_copy_cost(size_t size)
{
    return fmt::format("It takes no more memory. A put or get below {} may have to wait until the other "
                       "process calls UCX.",
                       size_text(size));
}

std::string segment_cost(size_t size)
{
    // Each of the two transports over shared memory allocates 512 segments at a time.
    return fmt::format("Each process takes about {} of shared memory, where segments of 8 KiB take 8 MiB.",
                       size_text(size * 2 * 512));
}

} // namespace

const std::vector<Knob> &all_knobs()
{
    static const std::vector<Knob> knobs = {
        {"UCX_RNDV_THRESH", Knob::Kind::threshold_by_distance, kib, largest_size, 1.05, 0.7, spell_rendezvous,
         rendezvous_also_governs, rendezvous_cost},
        {"UCX_ZCOPY_THRESH", Knob::Kind::threshold, kib, largest_size, 1.05, 0.8, spell_size, network_and_gpu,
         zero_copy_cost},
        // Every process pays for larger segments, so they must gain more.
        {"UCX_MM_SEG_SIZE", Knob::Kind::amount, largest_segment, largest_segment, 1.1, 1, spell_size,
         nothing_else, segment_cost},
    };
    return knobs;
}

} // namespace tune
