// scripts/build/train compiles this against the instrumented UCX.
#include "workload/train.cpp"
#include "common/child.cpp"
#include "common/text.cpp"
#include "probe/crew.cpp"
#include "probe/library.cpp"
#include "probe/peer.cpp"
#include "probe/worker.cpp"
#include "workload/session.cpp"
