#include <stddef.h>

void *memcpy(void *target, const void *source, size_t bytes);
void *memset(void *target, int value, size_t bytes);
int memcmp(const void *x, const void *y, size_t bytes);
int strcmp(const char *x, const char *y);
