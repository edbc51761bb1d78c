#include "unit/tune_conf_test.cpp"
#include "unit/tune_distance_test.cpp"
#include "unit/tune_patience_test.cpp"
#include "unit/tune_search_test.cpp"
