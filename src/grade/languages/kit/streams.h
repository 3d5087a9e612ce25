/* Precompiled, since reading it takes most of the time of a C++ build. */
#include <iostream>
