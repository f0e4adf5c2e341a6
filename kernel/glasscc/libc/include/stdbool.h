// The Boolean type.
#define bool _Bool
#define __bool_true_false_are_defined 1
#define true 1
#define false 0
