#include "checks/check.h"

namespace ucxkit::audit {

const RegisteredCheck hardening_check("hardening", [](Check &check) {
    for (const Binary *binary : check.install.binaries()) {
        const std::string name = base_name(check.install.path_of(*binary));
        if (binary->executable_stack) {
            check.error(name + " asks for an executable stack, which newer glibc and SELinux refuse",
                        "relink it with -Wl,-z,noexecstack");
        }
        if (binary->text_relocations) {
            check.error(name + " has text relocations", "compile all of it with -fPIC");
        }
    }
});

} // namespace ucxkit::audit
