/* ECDH. A context of stock's keeps the settings and does whatever we decline. It needs stock's
 * form of both keys, so it is made only once there is a use for it. */

#include "provider.h"

#include <openssl/kdf.h>

typedef struct {
    gt_provider *provider;
    void *stock;
    gt_key *key, *peer;
    int has_unknown_setting;
} exchange;

typedef struct {
    int cofactor_mode;
    char kdf[GT_NAME_BYTES], digest[GT_NAME_BYTES];
    size_t kdf_bytes;
    void *info;
    size_t info_bytes;
} settings;

void *gt_keyexch_newctx(void *provctx) {
    exchange *e = OPENSSL_zalloc(sizeof *e);
    if (e) {
        e->provider = provctx;
    }
    return e;
}

static void drop_stock(exchange *e) {
    if (e->stock) {
        gt_stock.keyexch_freectx(e->stock);
        e->stock = NULL;
    }
}

void gt_keyexch_freectx(void *ctx) {
    exchange *e = ctx;
    drop_stock(e);
    gt_key_hold(&e->key, NULL);
    gt_key_hold(&e->peer, NULL);
    OPENSSL_free(e);
}

void *gt_keyexch_dupctx(void *ctx) {
    const exchange *source = ctx;
    exchange *e = gt_keyexch_newctx(source->provider);
    if (e == NULL) {
        return NULL;
    }
    gt_key_hold(&e->key, source->key);
    gt_key_hold(&e->peer, source->peer);
    e->has_unknown_setting = source->has_unknown_setting;
    e->stock = source->stock ? gt_stock.keyexch_dupctx(source->stock) : NULL;
    if (source->stock && !e->stock) {
        gt_keyexch_freectx(e);
        return NULL;
    }
    return e;
}

static int make_stock(exchange *e) {
    if (e->stock == NULL && e->key) {
        e->stock = gt_stock.keyexch_newctx(e->provider->stock);
        if (!gt_stock.keyexch_init(e->stock, gt_key_inner(e->key), NULL) ||
            (e->peer && !gt_stock.keyexch_set_peer(e->stock, gt_key_inner(e->peer)))) {
            drop_stock(e);
        }
    }
    return e->stock != NULL;
}

int gt_keyexch_set_ctx_params(void *ctx, const OSSL_PARAM params[]) {
    static const char *const known[] = {OSSL_EXCHANGE_PARAM_EC_ECDH_COFACTOR_MODE,
                                        OSSL_EXCHANGE_PARAM_KDF_TYPE,
                                        OSSL_EXCHANGE_PARAM_KDF_DIGEST,
                                        OSSL_EXCHANGE_PARAM_KDF_OUTLEN,
                                        OSSL_EXCHANGE_PARAM_KDF_UKM,
                                        NULL};
    exchange *e = ctx;
    if (params == NULL || params->key == NULL) {
        return 1;
    }
    e->has_unknown_setting |= !gt_are_among(params, known);
    return make_stock(e) && gt_stock.keyexch_set_ctx_params(e->stock, params);
}

int gt_keyexch_get_ctx_params(void *ctx, OSSL_PARAM params[]) {
    exchange *e = ctx;
    return make_stock(e) && gt_stock.keyexch_get_ctx_params(e->stock, params);
}

int gt_keyexch_init(void *ctx, void *key, const OSSL_PARAM params[]) {
    exchange *e = ctx;
    drop_stock(e);
    gt_key_hold(&e->key, key);
    return key && (e->key->curve || make_stock(e)) && gt_keyexch_set_ctx_params(e, params);
}

int gt_keyexch_set_peer(void *ctx, void *keydata) {
    exchange *e = ctx;
    gt_key *peer = keydata;
    if (peer == NULL || e->key == NULL) {
        return 0;
    }
    if ((e->stock || peer->curve != e->key->curve) &&
        !(make_stock(e) && gt_stock.keyexch_set_peer(e->stock, gt_key_inner(peer)))) {
        return 0;
    }
    gt_key_hold(&e->peer, peer);
    return 1;
}

static int read_settings(const exchange *e, settings *s) {
    OSSL_PARAM params[] = {
        OSSL_PARAM_octet_ptr(OSSL_EXCHANGE_PARAM_KDF_UKM, &s->info, 0),
        OSSL_PARAM_int(OSSL_EXCHANGE_PARAM_EC_ECDH_COFACTOR_MODE, &s->cofactor_mode),
        OSSL_PARAM_utf8_string(OSSL_EXCHANGE_PARAM_KDF_TYPE, s->kdf, sizeof s->kdf),
        OSSL_PARAM_utf8_string(OSSL_EXCHANGE_PARAM_KDF_DIGEST, s->digest, sizeof s->digest),
        OSSL_PARAM_size_t(OSSL_EXCHANGE_PARAM_KDF_OUTLEN, &s->kdf_bytes),
        OSSL_PARAM_END};
    s->cofactor_mode = e->key->cofactor_mode;
    if (e->stock && !gt_stock.keyexch_get_ctx_params(e->stock, params)) {
        return 0;
    }
    s->info_bytes = s->info ? params[0].return_size : 0;
    return s->cofactor_mode >= 0 && (s->kdf[0] == 0 || strcmp(s->kdf, OSSL_KDF_NAME_X963KDF) == 0);
}

static int apply_kdf(const exchange *e, settings *s, uint8_t *out, uint8_t *x, size_t x_bytes) {
    OSSL_PARAM params[] = {
        OSSL_PARAM_construct_utf8_string(OSSL_KDF_PARAM_DIGEST, s->digest, 0),
        OSSL_PARAM_octet_string(OSSL_KDF_PARAM_KEY, x, x_bytes),
        OSSL_PARAM_octet_string(s->info ? OSSL_KDF_PARAM_INFO : NULL, s->info, s->info_bytes),
        OSSL_PARAM_END};
    ERR_set_mark();
    EVP_KDF *kdf = EVP_KDF_fetch(e->provider->library, s->kdf, NULL);
    EVP_KDF_CTX *context = kdf ? EVP_KDF_CTX_new(kdf) : NULL;
    const int ok = context && EVP_KDF_derive(context, out, s->kdf_bytes, params) > 0;
    EVP_KDF_CTX_free(context);
    EVP_KDF_free(kdf);
    ERR_pop_to_mark();
    return ok;
}

static int derive(const exchange *e, uint8_t *out, size_t *out_bytes, size_t room) {
    const gt_curve *curve = e->key->curve;
    const gt_bundle *bundle = curve->bundle;
    settings s = {0};
    if (!read_settings(e, &s)) {
        return 0;
    }
    const size_t bytes = s.kdf[0] ? s.kdf_bytes : bundle->field_bytes;
    if (out == NULL) {
        *out_bytes = bytes;
        return 1;
    }
    uint8_t x[GT_MAX_FIELD_BYTES];
    void *context = gt_context(e->provider, curve);
    int ok = context && room >= bytes &&
             (s.cofactor_mode ? bundle->ecdh_cofactor : bundle->ecdh)(context, x, e->key->secret,
                                                                      e->peer->point);
    if (ok && s.kdf[0]) {
        ok = apply_kdf(e, &s, out, x, bundle->field_bytes);
    } else if (ok) {
        memcpy(out, x, bytes);
    }
    OPENSSL_cleanse(x, sizeof x);
    if (ok) {
        *out_bytes = bytes;
        gt_trace(e->provider, curve, "derive");
    }
    return ok;
}

int gt_keyexch_derive(void *ctx, unsigned char *out, size_t *out_bytes, size_t room) {
    exchange *e = ctx;
    if (!e->has_unknown_setting && e->key && e->key->secret && e->peer && e->peer->has_point &&
        e->key->curve == e->peer->curve && derive(e, out, out_bytes, room)) {
        return 1;
    }
    return make_stock(e) && gt_stock.keyexch_derive(e->stock, out, out_bytes, room);
}

const OSSL_PARAM *gt_keyexch_gettable_ctx_params(void *ctx, void *provctx) {
    const exchange *e = ctx;
    return gt_stock.keyexch_gettable_ctx_params(e ? e->stock : NULL,
                                                ((gt_provider *)provctx)->stock);
}

const OSSL_PARAM *gt_keyexch_settable_ctx_params(void *ctx, void *provctx) {
    const exchange *e = ctx;
    return gt_stock.keyexch_settable_ctx_params(e ? e->stock : NULL,
                                                ((gt_provider *)provctx)->stock);
}
