// Mathematics.
#define INFINITY (1e30F * 1e30F)
#define HUGE_VAL (1e300 * 1e300)
