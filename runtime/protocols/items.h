/* How a public function on field elements runs its routine. */

#include "chosen/routing"

NAME_INLINE void NAME_run_items(NAME_context *ctx, int routine, const NAME_job *job, size_t n) {
    NAME_run(ctx, routine, job, n);
    NAME_wipe_stack_top(NAME_spilled(ctx, routine));
}
