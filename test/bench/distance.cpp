// Prints whether the first two cores are near or far just now.
#include "tune/measure/cores.h"

#include <cstdio>

int main()
{
    namespace tune = ucxkit::tune;
    const auto pairs = tune::pairs_among(tune::allowed_cores());
    puts(!pairs.empty() && tune::are_near(pairs.begin()->second) ? "near" : "far");
}
