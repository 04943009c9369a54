/* Records the calls to CPython's object allocator for blocks that hold a str. `trace.py` loads it.
 * It includes no header of CPython, so one build serves every release. */
#include <stddef.h>
#ifndef _WIN32
#include <execinfo.h>
#endif

typedef struct {
    void *context;
    void *(*malloc)(void *, size_t);
    void *(*calloc)(void *, size_t, size_t);
    void *(*realloc)(void *, void *, size_t);
    void (*free)(void *, void *);
} Allocator;
typedef void (*AllocatorAccess)(int, Allocator *);

enum { OBJECT_DOMAIN = 2, MAX_CALLS = 4096, MAX_FRAMES = 12 };
enum { MALLOC, REALLOC, FREE };

typedef struct {
    size_t function, size, is_str;
    /* NULL for free, and after a later call has freed or resized the block. */
    void *block;
    void *frames[MAX_FRAMES];
} Call;

Call calls[MAX_CALLS];
size_t count;
static Allocator real;
static AllocatorAccess get_allocator, set_allocator;
static void *str_type;
static size_t type_offset;

static void **type_of(void *block) { return (void **)((char *)block + type_offset); }

static int has_type(size_t size) { return size >= type_offset + sizeof(void *); }

static void record(size_t function, size_t size, size_t is_str, void *block) {
    if (count == MAX_CALLS) return;
    Call *call = &calls[count++];
    *call = (Call){function, size, is_str, block, {0}};
#ifndef _WIN32
    backtrace(call->frames, MAX_FRAMES);
#endif
}

/* The type of a block is known only after its allocation, so it is read when the block's life ends. */
static Call *finish(void *block) {
    for (Call *call = calls; call < calls + count; call++) {
        if (call->block == block) {
            call->is_str = has_type(call->size) && *type_of(block) == str_type;
            call->block = NULL;
            return call;
        }
    }
    return NULL;
}

static void *on_malloc(void *context, size_t size) {
    void *block = real.malloc(context, size);
    /* The block may still hold the type of its previous object. */
    if (block && has_type(size)) *type_of(block) = NULL;
    record(MALLOC, size, 0, block);
    return block;
}

static void *on_realloc(void *context, void *old, size_t size) {
    if (!old) return on_malloc(context, size);
    finish(old);
    void *block = real.realloc(context, old, size);
    record(REALLOC, size, 0, block);
    return block;
}

static void on_free(void *context, void *block) {
    Call *allocation = block ? finish(block) : NULL;
    if (allocation) record(FREE, allocation->size, allocation->is_str, NULL);
    real.free(context, block);
}

void configure(AllocatorAccess get, AllocatorAccess set, void *type, size_t offset) {
    get_allocator = get, set_allocator = set, str_type = type, type_offset = offset;
}

void start(void) {
    get_allocator(OBJECT_DOMAIN, &real);
    Allocator hook = {real.context, on_malloc, real.calloc, on_realloc, on_free};
    count = 0;
    set_allocator(OBJECT_DOMAIN, &hook);
}

void stop(void) {
    set_allocator(OBJECT_DOMAIN, &real);
    for (Call *call = calls; call < calls + count; call++) {
        if (call->block) finish(call->block);
    }
}
