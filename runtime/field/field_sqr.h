/* Squares of items. */

#include "field/items.h"
#include "kernel/square"

K_FLAT void k_field_sqr(void *memory, const NAME_job *job, size_t first, size_t count) {
    K_MAP_ITEMS(k_square);
}
