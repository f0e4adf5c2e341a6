// Debian's SPIM polls an interval timer before every instruction, and that system call is nearly
// all of its running time. With this preloaded, the timer is always a minute from ringing.
#include <sys/time.h>

int getitimer(__itimer_which_t timer, struct itimerval *left) {
    *left = (struct itimerval){.it_value = {.tv_sec = 60}};
    return 0;
}
