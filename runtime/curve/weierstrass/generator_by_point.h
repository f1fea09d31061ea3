/* Multiples of the generator, by the method for any point, so that they need no code of their own.
 */

#include "chosen/point_method"
#include "constants/generator"
#include "curve/weierstrass/points.h"

K_FUNCTION void k_read_generator_scalars(const k_block *b) {
    const NAME_job job = {NULL, {NULL, b->job->in[0]}, NULL, 0};
    k_block moved = *b;
    moved.job = &job;
    k_read_point_scalars(&moved);
    k_set(&b->slot->other.x, k_generator[0]);
    k_set(&b->slot->other.y, k_generator[1]);
}

K_FUNCTION void k_multiply_generator(k_curve_memory *m, size_t blocks) {
    k_each_block(m, blocks, k_multiply_point);
}
