// Stops a kernel that never ends. It counts CPU time, so a pause in a debugger does not count.
#ifndef SIM_GPU_WATCHDOG_H
#define SIM_GPU_WATCHDOG_H

#include <stdbool.h>

enum { TICKS_PER_SECOND = 20 };

void watchdog_start(void);

// For a kernel that spends its time in the simulator's code, where a signal cannot stop it.
void watchdog_check(void);

// Whether a quarter of the time has passed in which some thread must finish.
bool watchdog_is_uneasy(void);

#endif
