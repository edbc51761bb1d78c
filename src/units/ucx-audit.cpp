#include "audit/main.cpp"
