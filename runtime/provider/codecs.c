/* Stock's decoders and encoders of EC keys, offered again under our name.
 *
 * A key belongs to the provider that decoded it, which alone validates it. And another provider's
 * encoder gets a key by export, which is slow, drops an explicit curve's details, and fails for
 * some selections. */

#include "provider.h"

#include <stdio.h>

#include <openssl/core_object.h>

#define SLOTS 32
#define IDS (OSSL_FUNC_DECODER_EXPORT_OBJECT + 1)
#define MOST_OBJECT_PARAMS 16

/* Encoders and decoders give these functions the same ids and types. */
#define STOCK(slot, name, id) OSSL_FUNC_decoder_##name(&(slot)->stock[OSSL_FUNC_DECODER_##id])

typedef struct {
    OSSL_DISPATCH stock[IDS]; /* by id */
    OSSL_DISPATCH ours[IDS];
    char properties[128];
} slot;

typedef struct {
    gt_provider *provider;
    const slot *kind;
    void *stock;
    OSSL_CALLBACK *receive; /* the caller's, during a decoding */
    void *receiver;
} codec;

static slot slots[SLOTS];
static size_t slots_used;
static OSSL_ALGORITHM decoders[SLOTS + 1];
static OSSL_ALGORITHM encoders[SLOTS + 1];

static void *new_codec(gt_provider *provider, const slot *kind) {
    codec *c = OPENSSL_zalloc(sizeof *c);
    if (c) {
        c->provider = provider;
        c->kind = kind;
        c->stock = STOCK(kind, newctx, NEWCTX)(provider->stock);
    }
    if (c && c->stock == NULL) {
        OPENSSL_free(c);
        return NULL;
    }
    return c;
}

static void free_codec(void *ctx) {
    codec *c = ctx;
    if (c) {
        STOCK(c->kind, freectx, FREECTX)(c->stock);
        OPENSSL_free(c);
    }
}

static int set_params(void *ctx, const OSSL_PARAM params[]) {
    const codec *c = ctx;
    return STOCK(c->kind, set_ctx_params, SET_CTX_PARAMS)(c->stock, params);
}

static int pass_object(const OSSL_PARAM params[], void *ctx) {
    const codec *c = ctx;
    OSSL_PARAM copy[MOST_OBJECT_PARAMS + 1] = {OSSL_PARAM_END};
    gt_reference reference = {c->provider, NULL, 0};
    for (size_t i = 0; i < MOST_OBJECT_PARAMS && params[i].key; i++) {
        copy[i] = params[i];
        if (gt_is_named(&params[i], OSSL_OBJECT_PARAM_REFERENCE)) {
            reference.stock = params[i].data;
            reference.bytes = params[i].data_size;
            copy[i].data = &reference;
            copy[i].data_size = sizeof reference;
        }
    }
    return c->receive(copy, c->receiver);
}

static int decode(void *ctx, OSSL_CORE_BIO *in, int selection, OSSL_CALLBACK *receive,
                  void *receiver, OSSL_PASSPHRASE_CALLBACK *ask, void *asker) {
    codec *c = ctx;
    c->receive = receive;
    c->receiver = receiver;
    return STOCK(c->kind, decode, DECODE)(c->stock, in, selection, pass_object, c, ask, asker);
}

static int export_object(void *ctx, const void *reference, size_t bytes, OSSL_CALLBACK *receive,
                         void *receiver) {
    const codec *c = ctx;
    const gt_reference *ours = reference;
    return bytes == sizeof *ours && STOCK(c->kind, export_object, EXPORT_OBJECT)(
                                        c->stock, ours->stock, ours->bytes, receive, receiver);
}

static int encode(void *ctx, OSSL_CORE_BIO *out, const void *key, const OSSL_PARAM abstract[],
                  int selection, OSSL_PASSPHRASE_CALLBACK *ask, void *asker) {
    const codec *c = ctx;
    const void *inner = key ? gt_key_inner(key) : NULL;
    return (inner || !key) && OSSL_FUNC_encoder_encode(&c->kind->stock[OSSL_FUNC_ENCODER_ENCODE])(
                                  c->stock, out, inner, abstract, selection, ask, asker);
}

/* These get no context that could tell the slot, so each slot has its own. */
#define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
#define EACH_SLOT(X) EIGHT(X, 00) EIGHT(X, 01) EIGHT(X, 02) EIGHT(X, 03) /* in octal */
#define DEFINE(i)                                                                                  \
    static void *new_##i(void *provider) { return new_codec(provider, &slots[i]); }                \
    static int selects_##i(void *provider, int selection) {                                        \
        return STOCK(&slots[i], does_selection, DOES_SELECTION)(((gt_provider *)provider)->stock,  \
                                                                selection);                        \
    }                                                                                              \
    static const OSSL_PARAM *settable_##i(void *provider) {                                        \
        return STOCK(&slots[i], settable_ctx_params,                                               \
                     SETTABLE_CTX_PARAMS)(((gt_provider *)provider)->stock);                       \
    }
EACH_SLOT(DEFINE)

typedef void function(void);
#define LIST(i) {(function *)new_##i, (function *)selects_##i, (function *)settable_##i},
static const struct {
    function *new_codec, *selects, *settable;
} entry_points[SLOTS] = {EACH_SLOT(LIST)};

/* Our stand-in for a function of stock's, or NULL. Without `import_object`, our encoders are never
 * given another provider's keys. */
static function *stand_in(size_t index, int operation, int id) {
    switch (id) {
    case OSSL_FUNC_DECODER_NEWCTX:
        return entry_points[index].new_codec;
    case OSSL_FUNC_DECODER_DOES_SELECTION:
        return entry_points[index].selects;
    case OSSL_FUNC_DECODER_SETTABLE_CTX_PARAMS:
        return entry_points[index].settable;
    case OSSL_FUNC_DECODER_FREECTX:
        return (function *)free_codec;
    case OSSL_FUNC_DECODER_SET_CTX_PARAMS:
        return (function *)set_params;
    case OSSL_FUNC_DECODER_DECODE:
        return operation == OSSL_OP_DECODER ? (function *)decode : (function *)encode;
    case OSSL_FUNC_DECODER_EXPORT_OBJECT:
        return operation == OSSL_OP_DECODER ? (function *)export_object : NULL;
    default:
        return NULL;
    }
}

static void learn(const OSSL_PROVIDER *stock, int operation, const char *format,
                  OSSL_ALGORITHM *list) {
    int no_cache = 0;
    const OSSL_ALGORITHM *each = OSSL_PROVIDER_query_operation(stock, operation, &no_cache);
    for (; each && each->algorithm_names && slots_used < SLOTS; each++) {
        /* What comes before the format is stock's name, and its claim to suit FIPS. */
        const char *properties = strstr(each->property_definition, format);
        if (strcmp(each->algorithm_names, "EC") != 0 || properties == NULL) {
            continue;
        }
        slot *kind = &slots[slots_used];
        OSSL_DISPATCH *next = kind->ours;
        for (const OSSL_DISPATCH *entry = each->implementation; entry->function_id; entry++) {
            function *ours = stand_in(slots_used, operation, entry->function_id);
            if (ours) {
                kind->stock[entry->function_id] = *entry;
                *next++ = (OSSL_DISPATCH){entry->function_id, ours};
            }
        }
        snprintf(kind->properties, sizeof kind->properties, GT_PROPERTY ",%s", properties);
        *list++ = (OSSL_ALGORITHM){"EC", kind->properties, kind->ours, each->algorithm_description};
        slots_used++;
    }
}

void gt_learn_codecs(const OSSL_PROVIDER *stock) {
    learn(stock, OSSL_OP_DECODER, "input=", decoders);
    learn(stock, OSSL_OP_ENCODER, "output=", encoders);
}

const OSSL_ALGORITHM *gt_codecs(int operation) {
    if (operation == OSSL_OP_DECODER) {
        return decoders;
    }
    return operation == OSSL_OP_ENCODER ? encoders : NULL;
}
