/* A stand-in for the header of Turbo C. */
#include <unistd.h>
#ifdef __cplusplus
extern "C" void delay(unsigned milliseconds);
#endif
