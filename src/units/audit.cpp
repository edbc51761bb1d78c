#include "audit/commands.cpp"
#include "audit/doctor_commands.cpp"
#include "audit/known.cpp"
