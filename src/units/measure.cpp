#include "tune/measure/node_meter.cpp"
#include "tune/measure/patterns.cpp"
#include "tune/measure/range_finder.cpp"
#include "tune/measure/timed_pair.cpp"
