/* Takes the place of timing.c on a simulated core, where the simulator runs and counts each case.
 */

#include "timing.h"

int open_case(size_t i);
void run_case(void);

static const timing_case *all;
static const timing_case *current;
static void *state;

int timing_race(const timing_case *cases, size_t count, size_t keep, double seconds) {
    (void)count, (void)keep, (void)seconds;
    all = cases;
    return 0;
}

/* Returns 0 if its result is wrong. */
int open_case(size_t i) {
    current = &all[i];
    state = current->open(current->which);
    return state != NULL;
}

void run_case(void) { current->run(state); }
