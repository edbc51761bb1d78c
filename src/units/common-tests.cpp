#include "unit/common_test.cpp"
#include "unit/probe_test.cpp"
