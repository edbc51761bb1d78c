#include "base/known.h"

namespace audit::known {

#include "known.inc"

} // namespace audit::known
