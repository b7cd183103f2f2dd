/* Tables grow through Python's allocator, so tracemalloc sees them.
 *
 * Their items start on a cache line. The byte before says how far that is into the block.
 */

enum { LINE = 64 };

void *memmove(void *, const void *, Unsigned);

static unsigned char *block_of(unsigned char *items) { return items ? items - items[-1] : 0; }

HIDDEN void *ecsphys_realloc(unsigned char *items, long long size) {
    Size before = items ? items[-1] : 0;
    if (size + LINE != (Size)(size + LINE)) return 0;
    unsigned char *block = PyMem_Realloc(block_of(items), (Size)size + LINE);
    if (!block) return 0;
    Size offset = LINE - (Size)((Unsigned)block % LINE);
    if (before && before != offset) memmove(block + offset, block + before, (Unsigned)size);
    block[offset - 1] = (unsigned char)offset;
    return block + offset;
}
