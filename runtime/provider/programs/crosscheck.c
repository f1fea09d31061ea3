/* crosscheck CONFIGURATION CURVE...: tests the provider against plain OpenSSL. */

#include "calls.h"

#define ROUNDS 5 /* more than a pool's first batch */

static int print_state(OSSL_PROVIDER *provider, void *unused) {
    char *state = NULL;
    OSSL_PARAM params[] = {OSSL_PARAM_utf8_ptr(OSSL_PROV_PARAM_BUILDINFO, &state, 0),
                           OSSL_PARAM_END};
    (void)unused;
    if (strcmp(OSSL_PROVIDER_get0_name(provider), "gentune") == 0 &&
        OSSL_PROVIDER_get_params(provider, params)) {
        printf("%s\n", state);
        fflush(stdout);
    }
    return 1;
}

int main(int count, char **arguments) {
    REQUIRE(count > 1);
    OSSL_LIB_CTX *ours = open_library(arguments[1]);
    OSSL_LIB_CTX *plain = open_library(NULL);
    OSSL_PROVIDER_do_all(ours, print_state, NULL);
    for (int i = 2; i < count; i++) {
        for (int round = 0; round < ROUNDS; round++) {
            cross_check(ours, plain, arguments[i]);
        }
    }
    OSSL_LIB_CTX_free(plain);
    OSSL_LIB_CTX_free(ours);
    return 0;
}
