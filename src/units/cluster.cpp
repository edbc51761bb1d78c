#include "audit/doctor/cluster/census.cpp"
#include "audit/doctor/cluster/host_list.cpp"
#include "audit/doctor/cluster/node_state.cpp"
#include "audit/doctor/cluster/unlabeller.cpp"
