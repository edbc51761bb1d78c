#include "tune/main.cpp"
