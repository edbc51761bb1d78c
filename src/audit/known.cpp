#include "known.h"

namespace ucxkit::audit::known {

#include "known.inc"

} // namespace ucxkit::audit::known
