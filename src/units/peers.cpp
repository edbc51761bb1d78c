#include "audit/doctor/peers/launch.cpp"
#include "audit/doctor/peers/mailbox.cpp"
#include "audit/doctor/peers/rounds.cpp"
