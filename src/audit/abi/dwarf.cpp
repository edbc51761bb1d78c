#include "abi/extract.h"

#include <dwarf.h>
#include <elfutils/libdwfl.h>
#include <memory>

namespace ucxkit::audit::abi {
namespace {

using MaybeDie = std::optional<Dwarf_Die>;

std::vector<Dwarf_Die> children_of(Dwarf_Die die)
{
    std::vector<Dwarf_Die> children;
    for (int status = dwarf_child(&die, &die); status == 0; status = dwarf_siblingof(&die, &die)) {
        children.push_back(die);
    }
    return children;
}

std::string name_of(Dwarf_Die die)
{
    const char *name = dwarf_diename(&die);
    return name == nullptr ? "" : name;
}

std::optional<uint64_t> number_of(Dwarf_Die die, unsigned attribute_name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    const int status = dwarf_formudata(dwarf_attr(&die, attribute_name, &attribute), &value);
    return status == 0 ? std::optional(value) : std::nullopt;
}

/// Nothing stands for void.
MaybeDie type_of(Dwarf_Die die)
{
    Dwarf_Attribute attribute;
    return dwarf_formref_die(dwarf_attr(&die, DW_AT_type, &attribute), &die) == nullptr ? MaybeDie() : die;
}

/// Without typedefs and qualifiers.
MaybeDie bare_type_of(Dwarf_Die die)
{
    MaybeDie type = type_of(die);
    return type && dwarf_peel_type(&*type, &*type) == 0 ? type : MaybeDie();
}

uint64_t bits_of(MaybeDie type)
{
    Dwarf_Word bytes = 0;
    return type && dwarf_aggregate_size(&*type, &bytes) == 0 ? bytes * 8 : 0;
}

bool is_record(Dwarf_Die die)
{
    return dwarf_tag(&die) == DW_TAG_structure_type || dwarf_tag(&die) == DW_TAG_union_type;
}

/// The UCX header that declares `die`, or "".
std::string header_of(Dwarf_Die die)
{
    const char *file = dwarf_decl_file(&die);
    const std::string path = normal_path(file == nullptr ? "" : file);
    const size_t start = path.rfind("/include/uc");
    return start == std::string::npos || path.find('/', start + 9) != start + 12 ? ""
                                                                                 : path.substr(start + 9);
}

class Reader {
public:
    explicit Reader(Abi &abi) : abi_(abi) {}

    void read(Dwarf_Die unit)
    {
        std::vector<Dwarf_Die> dies = children_of(unit);
        for (Dwarf_Die &die : dies) {
            MaybeDie target = dwarf_tag(&die) == DW_TAG_typedef ? type_of(die) : MaybeDie();
            if (target && name_of(*target).empty()) {
                typedef_names_.emplace(dwarf_dieoffset(&*target), name_of(die));
            }
        }
        for (Dwarf_Die &die : dies) {
            if (dwarf_tag(&die) == DW_TAG_variable && starts_with(name_of(die), probe_prefix)) {
                const MaybeDie pointer = bare_type_of(die);
                abi_.declared[name_of(die).substr(probe_prefix.size())] =
                    describe(pointer ? bare_type_of(*pointer) : pointer);
            } else if (header_of(die).empty() || dwarf_hasattr(&die, DW_AT_declaration) != 0) {
                continue;
            } else if (dwarf_tag(&die) == DW_TAG_enumeration_type) {
                read_enum(die);
            } else if (is_record(die) && !key_of(die).empty()) {
                Record &record = abi_.records[key_of(die)];
                record = {header_of(die), bits_of(die) / 8, {}};
                add_members(die, "", 0, record);
            }
        }
    }

private:
    /// The tag, or else the typedef's name; for an enum with neither, its first value's.
    std::string key_of(Dwarf_Die die) const
    {
        const auto alias = typedef_names_.find(dwarf_dieoffset(&die));
        if (!name_of(die).empty() || alias != typedef_names_.end()) {
            return name_of(die).empty() ? alias->second : name_of(die);
        }
        const std::vector<Dwarf_Die> values = children_of(die);
        return is_record(die) || values.empty() ? "" : name_of(values.front());
    }

    void read_enum(Dwarf_Die die)
    {
        Enum &result = abi_.enums[key_of(die)];
        result.header = header_of(die);
        for (const Dwarf_Die &value : children_of(die)) {
            result.values[name_of(value)] =
                static_cast<int64_t>(number_of(value, DW_AT_const_value).value_or(0));
        }
    }

    void add_members(Dwarf_Die die, const std::string &outer, uint64_t start, Record &record)
    {
        for (Dwarf_Die &member : children_of(die)) {
            if (dwarf_tag(&member) != DW_TAG_member) {
                continue;
            }
            const MaybeDie type = bare_type_of(member);
            const uint64_t offset = start + number_of(member, DW_AT_data_member_location).value_or(0) * 8 +
                                    number_of(member, DW_AT_data_bit_offset).value_or(0);
            const std::string name = outer + name_of(member);
            if (type && is_record(*type) && key_of(*type).empty()) {
                add_members(*type, name_of(member).empty() ? outer : name + ".", offset, record);
            } else {
                record.members.push_back({name, offset,
                                          number_of(member, DW_AT_bit_size).value_or(bits_of(type)),
                                          describe(type)});
            }
        }
    }

    Type describe_function(Dwarf_Die die)
    {
        Type result = describe(bare_type_of(die));
        Strings texts;
        Strings shapes;
        for (Dwarf_Die &child : children_of(die)) {
            const bool rest = dwarf_tag(&child) == DW_TAG_unspecified_parameters;
            // f() and f(void) are called alike.
            if (rest && dwarf_hasattr(&die, DW_AT_prototyped) == 0) {
                continue;
            }
            Type parameter = rest ? Type{"...", "...", {}} : describe(bare_type_of(child));
            texts.push_back(parameter.text);
            shapes.push_back(parameter.shape);
            result.uses.merge(parameter.uses);
        }
        result.text += " (" + join(texts, ", ") + ")";
        result.shape += "(" + join(shapes, ",") + ")";
        return result;
    }

    /// An unnamed struct has no entry of its own, so its layout is its shape.
    Type describe_unnamed(Dwarf_Die die)
    {
        Record record;
        add_members(die, "", 0, record);
        Type result{"struct {...}", "{", {}};
        for (Member &member : record.members) {
            result.shape += std::to_string(member.bit_offset) + ":" + member.type.shape + ";";
            result.uses.merge(member.type.uses);
        }
        return result;
    }

    Type describe(MaybeDie maybe)
    {
        if (!maybe) {
            return {"void", "void", {}};
        }
        Dwarf_Die die = *maybe;
        const std::string bits = std::to_string(bits_of(die));
        Type inner;
        switch (dwarf_tag(&die)) {
        case DW_TAG_enumeration_type:
            return {key_of(die), "int" + bits, {key_of(die)}};
        case DW_TAG_structure_type:
        case DW_TAG_union_type:
            return key_of(die).empty() ? describe_unnamed(die) : Type{key_of(die), "struct", {key_of(die)}};
        case DW_TAG_subroutine_type:
            return describe_function(die);
        case DW_TAG_pointer_type:
            inner = describe(bare_type_of(die));
            inner.text += " *";
            inner.shape = has(Strings{"void", "int8", "struct", "pointer"}, inner.shape) ? "pointer"
                                                                                         : inner.shape + "*";
            return inner;
        case DW_TAG_array_type:
            inner = describe(bare_type_of(die));
            inner.text +=
                "[" + std::to_string(bits_of(die) / std::max<uint64_t>(bits_of(bare_type_of(die)), 1)) + "]";
            inner.shape += "[]";
            return inner;
        default:
            return {name_of(die),
                    (number_of(die, DW_AT_encoding) == uint64_t{DW_ATE_float} ? "float" : "int") + bits,
                    {}};
        }
    }

    Abi &abi_;
    std::map<Dwarf_Off, std::string> typedef_names_;
};

int find_no_debug_file(Dwfl_Module * /*module*/, void ** /*data*/, const char * /*name*/, Dwarf_Addr /*base*/,
                       const char * /*file*/, const char * /*link*/, GElf_Word /*crc*/, char ** /*found*/)
{
    return -1;
}

} // namespace

bool read_types(const std::string &object, Abi &abi)
{
    // libdwfl applies the object's relocations, which libdw alone does not.
    static const Dwfl_Callbacks callbacks{nullptr, find_no_debug_file, dwfl_offline_section_address, nullptr};
    const std::unique_ptr<Dwfl, void (*)(Dwfl *)> session(dwfl_begin(&callbacks), dwfl_end);
    Dwfl_Module *module = dwfl_report_offline(session.get(), "headers", object.c_str(), -1);
    dwfl_report_end(session.get(), nullptr, nullptr);
    Dwarf_Addr bias = 0;
    const Dwarf_Die *unit = module == nullptr ? nullptr : dwfl_module_nextcu(module, nullptr, &bias);
    if (unit != nullptr) {
        Reader(abi).read(*unit);
    }
    return unit != nullptr;
}

} // namespace ucxkit::audit::abi
