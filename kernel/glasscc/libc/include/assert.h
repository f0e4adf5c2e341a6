// The compiler knows assert itself, since the message quotes the source. NDEBUG turns it off.
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#endif
