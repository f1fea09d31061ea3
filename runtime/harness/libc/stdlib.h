#include <stddef.h>

void *malloc(size_t bytes);
void *calloc(size_t count, size_t size);
void free(void *memory);
