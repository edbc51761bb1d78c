#pragma once

#include "elf/binary.h"

#include <gelf.h>

/// The two views of an ELF file, from which Binary fills itself.
namespace ucxkit::audit::elf {

struct Corrupt {};

template <typename Value> Value require(Value value)
{
    if (!value) {
        throw Corrupt();
    }
    return value;
}

/// What the loader sees: the segments, and the tables that the dynamic one names.
void read_segments(Elf *elf, const GElf_Ehdr &header, Binary &binary);

/// What the linker sees. For an archive's member, this has the symbols.
void read_sections(Elf *elf, Binary &binary);

} // namespace ucxkit::audit::elf
