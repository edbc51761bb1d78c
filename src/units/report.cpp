#include "audit/report/json.cpp"
#include "audit/report/node_text.cpp"
#include "audit/report/text.cpp"
