/* The key manager. A key stays without stock's form for as long as a handshake needs none. */

#include "provider.h"

#define PUBLIC OSSL_KEYMGMT_SELECT_PUBLIC_KEY
#define PRIVATE OSSL_KEYMGMT_SELECT_PRIVATE_KEY
#define GROUP OSSL_KEYMGMT_SELECT_DOMAIN_PARAMETERS

static int is_only_ours(const gt_key *key) {
    return __atomic_load_n(&key->inner, __ATOMIC_ACQUIRE) == NULL;
}

/* Whether our form has the selected parts. */
static int holds(const gt_key *key, int selection) {
    return key->curve && (key->has_point || !(selection & PUBLIC)) &&
           (key->secret || !(selection & PRIVATE));
}

void *gt_keymgmt_new(void *provctx) {
    gt_provider *provider = provctx;
    return gt_key_wrap(provider, gt_stock.keymgmt_new(provider->stock));
}

void *gt_keymgmt_load(const void *reference, size_t bytes) {
    const gt_reference *ours = reference;
    if (bytes != sizeof *ours) {
        return NULL;
    }
    return gt_key_wrap(ours->provider, gt_stock.keymgmt_load(ours->stock, ours->bytes));
}

void *gt_keymgmt_dup(const void *keydata, int selection) {
    const gt_key *key = keydata;
    if (is_only_ours(key) && (selection & (GROUP | PUBLIC | PRIVATE)) == GROUP) {
        return gt_key_new(key->provider, key->curve);
    }
    const void *inner = gt_key_inner(key);
    return inner ? gt_key_wrap(key->provider, gt_stock.keymgmt_dup(inner, selection)) : NULL;
}

int gt_keymgmt_has(const void *keydata, int selection) {
    const gt_key *key = keydata;
    if (key == NULL) {
        return 0;
    }
    return is_only_ours(key) ? holds(key, selection) : gt_stock.keymgmt_has(key->inner, selection);
}

int gt_keymgmt_match(const void *keydata1, const void *keydata2, int selection) {
    const gt_key *one = keydata1;
    const gt_key *other = keydata2;
    if (one->curve && one->curve == other->curve && !(selection & (PUBLIC | PRIVATE))) {
        return 1;
    }
    return gt_key_inner(one) && gt_key_inner(other) &&
           gt_stock.keymgmt_match(one->inner, other->inner, selection);
}

static int is_valid(const gt_key *key, int selection) {
    const gt_bundle *bundle = key->curve->bundle;
    void *context = gt_context(key->provider, key->curve);
    uint8_t point[GT_MAX_POINT_BYTES];
    if (context == NULL || (selection & GROUP && !key->has_usual_group)) {
        return 0;
    }
    if (selection & PRIVATE) {
        return bundle->public_key(context, point, key->secret) &&
               CRYPTO_memcmp(point, key->point, bundle->point_bytes) == 0;
    }
    return bundle->validate(context, key->point);
}

/* Stock has the last word on a key that we do not accept, and so the errors are its own. */
int gt_keymgmt_validate(const void *keydata, int selection, int checktype) {
    const gt_key *key = keydata;
    if (key == NULL) {
        return 0;
    }
    if (selection & PUBLIC && holds(key, selection) && is_valid(key, selection)) {
        gt_trace(key->provider, key->curve, "validate");
        return 1;
    }
    return gt_key_inner(key) && gt_stock.keymgmt_validate(key->inner, selection, checktype);
}

int gt_keymgmt_import(void *keydata, int selection, const OSSL_PARAM params[]) {
    gt_key *key = keydata;
    if (key == NULL || !gt_key_inner(key)) {
        return 0;
    }
    const int ok = gt_stock.keymgmt_import(key->inner, selection, params);
    gt_key_refresh(key);
    return ok;
}

int gt_keymgmt_export(void *keydata, int selection, OSSL_CALLBACK *callback, void *argument) {
    void *inner = keydata ? gt_key_inner(keydata) : NULL;
    return inner && gt_stock.keymgmt_export(inner, selection, callback, argument);
}

/* Returns 0 for a parameter that we do not know, or that does not fit. */
static int answer(const gt_key *key, OSSL_PARAM *param) {
    const gt_facts *facts = gt_facts_of(key->provider, key->curve);
    if (gt_is_named(param, OSSL_PKEY_PARAM_BITS)) {
        return OSSL_PARAM_set_int(param, facts->bits);
    }
    if (gt_is_named(param, OSSL_PKEY_PARAM_SECURITY_BITS)) {
        return OSSL_PARAM_set_int(param, facts->security_bits);
    }
    if (gt_is_named(param, OSSL_PKEY_PARAM_MAX_SIZE)) {
        return OSSL_PARAM_set_int(param, facts->max_size);
    }
    if (gt_is_named(param, "security-category")) {
        return facts->security_category < 0 || OSSL_PARAM_set_int(param, facts->security_category);
    }
    const size_t bytes = key->curve->bundle->point_bytes;
    return gt_is_named(param, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) && key->has_point &&
           param->data_type == OSSL_PARAM_OCTET_STRING &&
           (param->data == NULL || param->data_size >= bytes) &&
           OSSL_PARAM_set_octet_string(param, key->point, bytes);
}

int gt_keymgmt_get_params(void *keydata, OSSL_PARAM params[]) {
    const gt_key *key = keydata;
    if (key == NULL) {
        return 0;
    }
    int answered = key->curve != NULL;
    for (OSSL_PARAM *param = params; answered && param && param->key; param++) {
        answered = answer(key, param);
    }
    return answered || (gt_key_inner(key) && gt_stock.keymgmt_get_params(key->inner, params));
}

/* This is how a peer's key arrives in TLS. */
static int take_point(gt_key *key, const OSSL_PARAM params[]) {
    const gt_bundle *bundle = key->curve->bundle;
    if (params == NULL || params[0].key == NULL || params[1].key != NULL ||
        !gt_is_named(params, OSSL_PKEY_PARAM_ENCODED_PUBLIC_KEY) ||
        params->data_type != OSSL_PARAM_OCTET_STRING || params->data == NULL ||
        params->data_size != bundle->point_bytes) {
        return 0;
    }
    void *context = gt_context(key->provider, key->curve);
    if (context == NULL || !bundle->validate(context, params->data)) {
        return 0;
    }
    memcpy(key->point, params->data, bundle->point_bytes);
    key->has_point = 1;
    return 1;
}

int gt_keymgmt_set_params(void *keydata, const OSSL_PARAM params[]) {
    gt_key *key = keydata;
    if (key && is_only_ours(key) && take_point(key, params)) {
        return 1;
    }
    if (key == NULL || !gt_key_inner(key)) {
        return 0;
    }
    const int ok = gt_stock.keymgmt_set_params(key->inner, params);
    gt_key_refresh(key);
    return ok;
}

const OSSL_PARAM *gt_keymgmt_gettable_params(void *provctx) {
    return gt_stock.keymgmt_gettable_params(((gt_provider *)provctx)->stock);
}

const OSSL_PARAM *gt_keymgmt_settable_params(void *provctx) {
    return gt_stock.keymgmt_settable_params(((gt_provider *)provctx)->stock);
}

const OSSL_PARAM *gt_keymgmt_import_types(int selection) {
    return gt_stock.keymgmt_import_types(selection);
}

const OSSL_PARAM *gt_keymgmt_export_types(int selection) {
    return gt_stock.keymgmt_export_types(selection);
}

const char *gt_keymgmt_query_operation_name(int operation) {
    return gt_stock.keymgmt_query_operation_name(operation);
}
