#include "audit/doctor/cluster/census.cpp"
#include "audit/doctor/cluster/host_list.cpp"
#include "audit/doctor/cluster/lines.cpp"
#include "audit/doctor/cluster/state.cpp"
