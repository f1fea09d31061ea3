/* The groups that TLS may use. */

#include "provider.h"

#include <strings.h>

#include <openssl/prov_ssl.h>

/* RFC 4492 numbers them from 1, in this order. */
static const char *const binary_groups[] = {
    "sect163k1", "sect163r1", "sect163r2", "sect193r1", "sect193r2", "sect233k1", "sect233r1",
    "sect239k1", "sect283k1", "sect283r1", "sect409k1", "sect409r1", "sect571k1", "sect571r1"};

static int offer(const char *name, unsigned id, unsigned security_bits, OSSL_CALLBACK *callback,
                 void *argument) {
    int versions[] = {TLS1_VERSION, TLS1_2_VERSION, DTLS1_VERSION, DTLS1_2_VERSION};
    const OSSL_PARAM params[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME, (char *)name, 0),
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_GROUP_NAME_INTERNAL, (char *)name, 0),
        OSSL_PARAM_construct_utf8_string(OSSL_CAPABILITY_TLS_GROUP_ALG, "EC", 0),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_ID, &id),
        OSSL_PARAM_uint(OSSL_CAPABILITY_TLS_GROUP_SECURITY_BITS, &security_bits),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_TLS, &versions[0]),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_TLS, &versions[1]),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MIN_DTLS, &versions[2]),
        OSSL_PARAM_int(OSSL_CAPABILITY_TLS_GROUP_MAX_DTLS, &versions[3]),
        OSSL_PARAM_END};
    return callback(params, argument);
}

/* OpenSSL 4 has the binary curves, but leaves them out of TLS. */
static int offer_binary_groups(const gt_provider *provider, OSSL_CALLBACK *callback,
                               void *argument) {
    int ok = 1;
    for (unsigned i = 0; i < GT_COUNT(binary_groups); i++) {
        const OSSL_PARAM name = OSSL_PARAM_construct_utf8_string("", (char *)binary_groups[i], 0);
        const gt_curve *curve = gt_curve_named(provider, &name);
        if (ok && curve) {
            const unsigned bits = (unsigned)gt_facts_of(provider, curve)->security_bits;
            ok = offer(curve->name, i + 1, bits, callback, argument);
        }
    }
    return ok;
}

int gt_get_capabilities(void *provctx, const char *capability, OSSL_CALLBACK *callback,
                        void *argument) {
    const gt_provider *provider = provctx;
    if (provider->idle || strcasecmp(capability, "TLS-GROUP") != 0) {
        return 1;
    }
    if (OPENSSL_version_major() > 3) {
        return !provider->tls_groups || offer_binary_groups(provider, callback, argument);
    }
    /* OpenSSL 3.0 keeps a group only if it comes from the provider that has its keys. By 3.5 it
     * takes stock's, and ours would repeat them. */
    return OPENSSL_version_minor() >= 5 ||
           OSSL_PROVIDER_get_capabilities(EVP_KEYMGMT_get0_provider(provider->anchor), capability,
                                          callback, argument);
}
