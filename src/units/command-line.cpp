#include "common/command_line.cpp"
