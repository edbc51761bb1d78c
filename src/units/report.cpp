#include "audit/report/as_json.cpp"
#include "audit/report/as_text.cpp"
#include "audit/report/doctor_as_text.cpp"
