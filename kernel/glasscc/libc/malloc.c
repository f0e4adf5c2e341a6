// The heap. It is a row of blocks, each of which knows its own size and that of the block before
// it, so that a freed block can merge with its neighbours (Knuth's boundary tags). Free blocks
// wait in bins, by size. After the last block comes the top, from which new ones are cut.

struct __block {
    size_t size;           // with this header; a multiple of 8, plus __IN_USE
    size_t previous_size;  // 0 if no block comes before
    // The program's data starts here. Only a free block has these links.
    struct __block *next_in_bin, *previous_in_bin;
};

enum { __IN_USE = 1, __HEADER = 8, __GROWTH = 8192, __LARGEST = 256 << 20 };

static struct __block *heap_bins[32];
static unsigned heap_filled_bins;  // a bit for each bin that is not empty
static struct __block *heap_top;   // a header alone, marked as in use
static size_t heap_room;           // the bytes after that header
static char *heap_untouched;       // the room is still zero from here on
static char *heap_end;
static size_t heap_size;

static struct __block *block_after(struct __block *block) {
    return (struct __block *)((char *)block + (block->size & ~__IN_USE));
}

static size_t block_size_for(size_t size) {
    size = (size + __HEADER + 7) & ~7;
    return size < sizeof(struct __block) ? sizeof(struct __block) : size;
}

// Small sizes have a bin each. After those, a bin holds sizes up to twice the last one's.
static int bin_for(size_t size) {
    if (size <= 96)
        return size / 8 - 2;
    int bin = 11;
    for (; size >= 256 && bin < 31; size /= 2)
        bin++;
    return bin;
}

static void put_in_bin(struct __block *block) {
    int bin = bin_for(block->size);
    struct __block *first = heap_bins[bin];
    block->next_in_bin = first;
    block->previous_in_bin = NULL;
    if (first)
        first->previous_in_bin = block;
    heap_bins[bin] = block;
    heap_filled_bins |= 1U << bin;
}

static void take_from_bin(struct __block *block) {
    struct __block *next = block->next_in_bin;
    if (next)
        next->previous_in_bin = block->previous_in_bin;
    if (block->previous_in_bin) {
        block->previous_in_bin->next_in_bin = next;
    } else {
        int bin = bin_for(block->size);
        heap_bins[bin] = next;
        if (!next)
            heap_filled_bins &= ~(1U << bin);
    }
}

// Frees a block, merging it with any free neighbour, or with the top.
static void release_block(struct __block *block) {
    block->size &= ~__IN_USE;
    size_t size = block->size;
    struct __block *after = (struct __block *)((char *)block + size);
    struct __block *before = (struct __block *)((char *)block - block->previous_size);
    if (before != block && !(before->size & __IN_USE)) {
        take_from_bin(before);
        size += before->size;
        block = before;
    }
    if (after == heap_top) {
        if (heap_untouched < (char *)after + __HEADER)
            heap_untouched = (char *)after + __HEADER;
        heap_top = block;
        heap_top->size = __IN_USE;
        heap_room += size;
        return;
    }
    if (!(after->size & __IN_USE)) {
        take_from_bin(after);
        size += after->size;
    }
    block->size = size;
    block_after(block)->previous_size = size;
    put_in_bin(block);
}

// Frees all but the first `size` bytes of a block in use, if the rest can make a block.
static void trim_block(struct __block *block, size_t size) {
    size_t spare = block->size - __IN_USE - size;
    if (spare < sizeof(struct __block))
        return;
    block->size = size + __IN_USE;
    struct __block *rest = block_after(block);
    rest->size = spare;
    rest->previous_size = size;
    block_after(rest)->previous_size = spare;
    release_block(rest);
}

static struct __block *cut_from_top(size_t size) {
    struct __block *block = heap_top;
    struct __block *top = (struct __block *)((char *)block + size);
    block->size = size + __IN_USE;
    top->size = __IN_USE;
    top->previous_size = size;
    heap_top = top;
    heap_room -= size;
    return block;
}

// Makes room for `size` bytes at the top.
static void grow_heap(size_t size) {
    size += __GROWTH;
    char *fresh = __sbrk((int)size);
    heap_size += size;
    if (fresh == heap_end) {
        heap_room += size;
    } else {
        // Something else lies in between. The old top's header stays as a wall, and the room
        // that it had becomes a free block.
        struct __block *rest = heap_room < sizeof(struct __block) ? NULL : cut_from_top(heap_room);
        size_t padding = -(size_t)fresh & 7;
        heap_top = (struct __block *)(fresh + padding);
        heap_top->size = __IN_USE;
        heap_room = (size - padding - __HEADER) & ~7;
        heap_untouched = fresh;
        if (rest)
            release_block(rest);
    }
    heap_end = fresh + size;
}

// A free block of at least `size` bytes, or NULL.
static struct __block *find_free_block(size_t size) {
    // Blocks in its own bin may be too small, so try only a few. Any in a later bin will do.
    int bin = bin_for(size);
    struct __block *block = heap_bins[bin];
    for (int tries = 0; block && tries < 8; tries++, block = block->next_in_bin) {
        if (block->size >= size)
            return block;
    }
    for (unsigned later = heap_filled_bins >> bin >> 1; later; later >>= 1) {
        bin++;
        if (later & 1)
            return heap_bins[bin];
    }
    return NULL;
}

// The block of a pointer that the program hands back.
static struct __block *block_of(void *pointer) {
    struct __block *block = (struct __block *)((char *)pointer - __HEADER);
    if (((size_t)pointer & 7) != 0 || (block->size & 7) != __IN_USE || block->size == __IN_USE ||
        block->size > heap_size || block_after(block)->previous_size != block->size - __IN_USE)
        __abort("this memory cannot be freed: it is free already, or it did not come from "
                "`malloc`, or the program has written outside a block");
    return block;
}

// Returns `size` bytes of new memory, which hold no particular values, or NULL if that is too many.
void *malloc(size_t size) {
    if (size > __LARGEST)
        return NULL;
    size = block_size_for(size);
    struct __block *block = heap_filled_bins ? find_free_block(size) : NULL;
    if (block) {
        take_from_bin(block);
        block->size += __IN_USE;
        trim_block(block, size);
    } else {
        if (heap_room < size)
            grow_heap(size);
        block = cut_from_top(size);
    }
    return (char *)block + __HEADER;
}

// Returns new memory for `count` items of `size` bytes, all zero, or NULL if that is too much.
void *calloc(size_t count, size_t size) {
    if (size != 0 && count > __LARGEST / size)
        return NULL;
    size *= count;
    char *data = malloc(size);
    size_t dirty = size;
    struct __block *block = (struct __block *)(data - __HEADER);
    if (block_after(block) == heap_top && heap_untouched < data + size)
        dirty = heap_untouched > data ? heap_untouched - data : 0;
    return memset(data, 0, dirty);
}

// Gives back memory that came from malloc, calloc or realloc; NULL is ignored.
void free(void *pointer) {
    if (pointer)
        release_block(block_of(pointer));
}

// Changes the size of memory from malloc, keeping its contents, and returns where it now is.
void *realloc(void *pointer, size_t size) {
    if (!pointer)
        return malloc(size);
    struct __block *block = block_of(pointer);
    if (size == 0)
        release_block(block);
    if (size == 0 || size > __LARGEST)
        return NULL;

    size_t have = block->size - __IN_USE;
    size_t need = block_size_for(size);
    if (have < need) {
        // Growing in place saves the copy.
        struct __block *after = block_after(block);
        if (after == heap_top && heap_room < need - have)
            grow_heap(need - have);
        if (after == heap_top) {
            cut_from_top(need - have);
            have = need;
        } else if (!(after->size & __IN_USE) && have + after->size >= need) {
            take_from_bin(after);
            have += after->size;
        } else {
            void *moved = memcpy(malloc(size), pointer, have - __HEADER);
            release_block(block);
            return moved;
        }
        block->size = have + __IN_USE;
        block_after(block)->previous_size = have;
    }
    trim_block(block, need);
    return pointer;
}
