#include "audit/cli.cpp"
#include "audit/main.cpp"
