/* Tables grow through Python's allocator, so tracemalloc sees them.
 *
 * Their items start on a cache line. The byte before says how far that is into the block.
 */

enum { LINE = 64 };

void *memmove(void *, const void *, Unsigned);

static unsigned char *block_of(unsigned char *items) { return items ? items - items[-1] : 0; }

/* What has stopped a kernel: the error's kind, a colon, a space and the message. */
HIDDEN const char *ecsphys_error;

/* Every target is little-endian, so a 32-bit address is the start of its eight bytes. */
typedef struct {
    _Alignas(8) unsigned char *items;
    long long count, capacity;
} Table;

/* Make room for `count` items of this size, and a few more. It gives 1 if there is none. */
HIDDEN int ecsphys_grow(Table *table, long long count, long long item) {
    long long room = count + count / 16 + 16, size = room * item;
    Size before = table->items ? table->items[-1] : 0;
    unsigned char *block = 0;
    if (size + LINE == (Size)(size + LINE)) {
        block = PyMem_Realloc(block_of(table->items), (Size)size + LINE);
    }
    if (!block) {
        ecsphys_error = "MemoryError: ecsphys is out of memory";
        return 1;
    }
    Size offset = LINE - (Size)((Unsigned)block % LINE);
    if (before && before != offset) memmove(block + offset, block + before, (Unsigned)size);
    block[offset - 1] = (unsigned char)offset;
    table->items = block + offset;
    table->capacity = room;
    return 0;
}
