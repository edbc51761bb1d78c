// Prints whether the first two cores are near or far just now.
#include "tune/measure/range_finder.h"

#include <cstdio>

int main()
{
    namespace tune = ucxkit::tune;
    const tune::Cores pair = tune::choose_pairs().front();
    puts(tune::RangeFinder(pair[0]).distance_to(pair[1]) == tune::Distance::near ? "near" : "far");
}
