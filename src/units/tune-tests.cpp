#include "unit/tune_conf_test.cpp"
#include "unit/tune_cores_test.cpp"
#include "unit/tune_search_test.cpp"
#include "unit/tune_topology_test.cpp"
