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

/// Zydis takes most of the time of `show`. Instructions that differ only in
/// their constants have one length and one level, so each kind is decoded once.
class SeenInstructions {
public:
    /// The length of the instruction that starts `code`, or 0 if its kind is new.
    size_t length_at(std::string_view code) const
    {
        uint64_t key = 1;
        for (size_t i = 0; i < std::min(code.size(), max_key_size); i++) {
            key = extend(key, code[i]);
            const uint64_t entry = slots_[slot_of(key)];
            if (entry >> 8U == key) {
                return std::min<size_t>(entry & 0xffU, code.size());
            }
        }
        return 0;
    }

    void add(std::string_view code, const ZydisDecodedInstruction &instruction)
    {
        const auto &raw = instruction.raw;
        const size_t size = raw.disp.size != 0     ? raw.disp.offset
                            : raw.imm[0].size != 0 ? raw.imm[0].offset
                                                   : instruction.length;
        uint64_t key = 1;
        if (size <= max_key_size) {
            for (const char byte : code.substr(0, size)) {
                key = extend(key, byte);
            }
            slots_[slot_of(key)] = key << 8U | instruction.length;
        }
    }

private:
    static constexpr size_t max_key_size = 6;
    static constexpr unsigned slot_bits = 15;

    static uint64_t extend(uint64_t key, char byte) { return key << 8U | static_cast<unsigned char>(byte); }
    static size_t slot_of(uint64_t key) { return key * 0x9e3779b97f4a7c15U >> (64 - slot_bits); }

    std::vector<uint64_t> slots_ = std::vector<uint64_t>(1U << slot_bits);
};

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
    SeenInstructions seen;
    ZydisDecodedInstruction instruction;
    for (size_t piece = 0; piece < pieces.size(); piece++) {
        for (std::string_view code = pieces[piece]; !code.empty();) {
            size_t length = seen.length_at(code);
            if (length == 0 && ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, nullptr, code.data(),
                                                                          code.size(), &instruction))) {
                if (level_of(instruction) > highest.level) {
                    highest = {level_of(instruction), ZydisMnemonicGetString(instruction.mnemonic), piece};
                }
                seen.add(code, instruction);
                length = instruction.length;
            }
            code.remove_prefix(std::max<size_t>(length, 1));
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
