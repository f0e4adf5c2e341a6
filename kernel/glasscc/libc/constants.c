// The types and constants that a program may use without an #include, or take for its own.
// The headers in include/ repeat the constants as macros, so that #if can see them.

typedef _Bool bool;
typedef unsigned int size_t;
typedef int ptrdiff_t;
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;

void *const NULL = 0;

const int true = 1;
const int false = 0;

const int EOF = -1;

const int EXIT_SUCCESS = 0;
const int EXIT_FAILURE = 1;
const int RAND_MAX = 2147483647;

const int CHAR_BIT = 8;
const int CHAR_MIN = -128;
const int CHAR_MAX = 127;
const int SCHAR_MIN = -128;
const int SCHAR_MAX = 127;
const int UCHAR_MAX = 255;
const int SHRT_MIN = -32768;
const int SHRT_MAX = 32767;
const int USHRT_MAX = 65535;
const int INT_MIN = -2147483647 - 1;
const int INT_MAX = 2147483647;
const unsigned int UINT_MAX = 4294967295U;
const long LONG_MIN = -2147483647L - 1;
const long LONG_MAX = 2147483647L;
const unsigned long ULONG_MAX = 4294967295UL;

const int INT8_MIN = -128;
const int INT8_MAX = 127;
const int UINT8_MAX = 255;
const int INT16_MIN = -32768;
const int INT16_MAX = 32767;
const int UINT16_MAX = 65535;
const int INT32_MIN = -2147483647 - 1;
const int INT32_MAX = 2147483647;
const unsigned int UINT32_MAX = 4294967295U;
const size_t SIZE_MAX = 4294967295U;

const int FLT_RADIX = 2;
const int FLT_MANT_DIG = 24;
const int FLT_DIG = 6;
const int FLT_MIN_EXP = -125;
const int FLT_MAX_EXP = 128;
const int FLT_MIN_10_EXP = -37;
const int FLT_MAX_10_EXP = 38;
const float FLT_EPSILON = 1.1920928955078125e-7F;
const float FLT_MIN = 1.1754943508222875e-38F;
const float FLT_MAX = 3.4028234663852886e38F;
const int DBL_MANT_DIG = 53;
const int DBL_DIG = 15;
const int DBL_MIN_EXP = -1021;
const int DBL_MAX_EXP = 1024;
const int DBL_MIN_10_EXP = -307;
const int DBL_MAX_10_EXP = 308;
const double DBL_EPSILON = 2.220446049250313e-16;
const double DBL_MIN = 2.2250738585072014e-308;
const double DBL_MAX = 1.7976931348623157e308;
