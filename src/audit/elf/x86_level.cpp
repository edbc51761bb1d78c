#include "elf/code.h"

#ifdef HAVE_ZYDIS
#include <Zydis/Zydis.h>
#endif

namespace ucxkit::audit {

#ifdef HAVE_ZYDIS
namespace {

/// Portable builds hold tzcnt, xgetbv and endbr64, which old CPUs read as
/// something harmless or never reach. They count as level 1.
int level_of(const ZydisDecodedInstruction &instruction)
{
    if (instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_EVEX) {
        return 4;
    }
    if (instruction.encoding == ZYDIS_INSTRUCTION_ENCODING_VEX) {
        return instruction.meta.isa_ext == ZYDIS_ISA_EXT_AVX512VEX ? 4 : 3;
    }
    switch (instruction.meta.isa_set) {
    case ZYDIS_ISA_SET_LZCNT:
    case ZYDIS_ISA_SET_MOVBE:
        return 3;
    case ZYDIS_ISA_SET_SSE3:
    case ZYDIS_ISA_SET_SSE3X87:
    case ZYDIS_ISA_SET_SSSE3:
    case ZYDIS_ISA_SET_SSE4:
    case ZYDIS_ISA_SET_SSE42:
    case ZYDIS_ISA_SET_POPCNT:
    case ZYDIS_ISA_SET_CMPXCHG16B:
        return 2;
    default:
        return 1;
    }
}

} // namespace

bool can_decode_x86()
{
    return true;
}

X86Level x86_level_of(const std::vector<std::string_view> &pieces)
{
    ZydisDecoder decoder;
    ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
    ZydisDecoderEnableMode(&decoder, ZYDIS_DECODER_MODE_MINIMAL, ZYAN_TRUE);
    X86Level highest;
    ZydisDecodedInstruction instruction;
    for (size_t piece = 0; piece < pieces.size(); piece++) {
        for (std::string_view code = pieces[piece]; !code.empty();) {
            const bool is_decoded = ZYAN_SUCCESS(
                ZydisDecoderDecodeInstruction(&decoder, nullptr, code.data(), code.size(), &instruction));
            if (is_decoded && level_of(instruction) > highest.level) {
                highest = {level_of(instruction), ZydisMnemonicGetString(instruction.mnemonic), piece};
            }
            code.remove_prefix(is_decoded ? instruction.length : 1);
        }
    }
    return highest;
}
#else
bool can_decode_x86()
{
    return false;
}

X86Level x86_level_of(const std::vector<std::string_view> & /*pieces*/)
{
    return {};
}
#endif

} // namespace ucxkit::audit
