#include "audit/commands.cpp"
#include "audit/known.cpp"
#include "audit/node_commands.cpp"
