/* Linked into the instrumented build. It sets AddressSanitizer up, and reports what that cannot: a comparison with a
 * variable that was never set, and leaks, since LeakSanitizer has to trace the program and the sandbox forbids that.
 * It also finds the loop of a program that ran away. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>

void __sanitizer_print_stack_trace(void);
void __sanitizer_symbolize_pc(void *pc, const char *format, char *to, size_t size);
void __sanitizer_set_death_callback(void (*callback)(void));
int __sanitizer_install_malloc_and_free_hooks(void (*allocated)(void *, size_t), void (*freed)(void *));
size_t __asan_get_alloc_stack(void *block, void **stack, size_t most, int *thread);

const char *__asan_default_options(void) {
    return "detect_leaks=0:handle_abort=1:handle_sigill=1:allocator_may_return_null=1:detect_stack_use_after_return=1:"
           "malloc_fill_byte=254:max_malloc_fill_size=1048576:quarantine_size_mb=16:print_legend=0:print_summary=0:"
           "fast_unwind_on_malloc=0:malloc_context_size=12:" /* The fast way needs /proc. */
           "allow_addr2line=1:color=never:new_delete_type_mismatch=0:stack_trace_format='frame %s:%l'";
}
const char *__ubsan_default_options(void) { return "color=never:print_summary=0:stack_trace_format='frame %s:%l'"; }

/* Unset memory is filled with 0xFE by gcc and the allocator. One such byte could be real data, and so could the 0xAA
 * that clang fills with, which is a common mask. */
static void compared(uint64_t value, int bytes) {
    static int reported;
    int unused = 64 - 8 * bytes;
    if (value != 0xFEFEFEFEFEFEFEFE >> unused || reported++) return;
    fputs("\ngradewright: unset\n", stderr);
    __sanitizer_print_stack_trace();
}
#define COMPARISONS(bytes, type, counts)                                                                               \
    void __sanitizer_cov_trace_cmp##bytes(type one, type other) {                                                      \
        if (counts) compared(one, bytes), compared(other, bytes);                                                      \
    }                                                                                                                  \
    void __sanitizer_cov_trace_const_cmp##bytes(type constant, type other) {                                           \
        if (counts && constant != other) compared(other, bytes);                                                       \
    }
COMPARISONS(1, uint8_t, 0)
COMPARISONS(2, uint16_t, 0)
COMPARISONS(4, uint32_t, 1)
COMPARISONS(8, uint64_t, 1)
void __sanitizer_cov_trace_switch(uint64_t value, uint64_t *cases) { compared((uint32_t)value, 4); }
void __sanitizer_cov_trace_cmpf(float one, float other) { compared(*(uint32_t *)&one, 4), compared(*(uint32_t *)&other, 4); }
void __sanitizer_cov_trace_cmpd(double one, double other) { compared(*(uint64_t *)&one, 8), compared(*(uint64_t *)&other, 8); }

/* Where a runaway goes round. Each time that the count of executed blocks doubles, this names the first line that was
 * repeated since, in the outermost function that repeated any. */
#define PLACES 4096
static int seeks_loop;
static struct place { char *pc, *frame; unsigned long long visits; } places[PLACES];

static void report_loop(void) {
    char text[500], *outermost = NULL, *first = NULL;
    int lowest = 0;
    for (struct place *one = places; one < places + PLACES; one++)
        if (one->visits > 1 && one->frame > outermost) outermost = one->frame;
    for (struct place *one = places; one < places + PLACES; *one++ = (struct place){0}) {
        if (one->visits < 2 || one->frame != outermost) continue;
        __sanitizer_symbolize_pc(one->pc, "%l", text, sizeof text);
        if (atoi(text) && (!first || atoi(text) < lowest)) first = one->pc, lowest = atoi(text);
    }
    if (first) __sanitizer_symbolize_pc(first, "%s:%l", text, sizeof text);
    fprintf(stderr, "\nrepeats %s\n", first ? text : ":0");
}

void __sanitizer_cov_trace_pc(void) {
    static unsigned long long executed, due = 64;
    if (!seeks_loop) return;
    char *pc = __builtin_return_address(0), *frame = __builtin_frame_address(0);
    struct place *place = places + (uintptr_t)pc / 4 % PLACES;
    if (frame > place->frame) *place = (struct place){pc, frame};
    place->visits += place->pc == pc && place->frame == frame;
    if (++executed == due) due *= 2, report_loop();
}

#ifdef __GLIBC__
/* A leak is a block that the program's own code allocated, and that nothing leads to when it ends. */
#define MOST_BLOCKS (1 << 16)
extern char __executable_start[], __etext[], __data_start[], _end[], *__libc_stack_end;
static struct block { char *start; size_t size; int reached; } *blocks;
static size_t count;
static char lock;
static int gave_up;

static void allocated(void *start, size_t size) {
    while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE));
    if (!(gave_up |= count == MOST_BLOCKS)) blocks[count++] = (struct block){start, size};
    __atomic_clear(&lock, __ATOMIC_RELEASE);
}

static void freed(void *start) {
    while (__atomic_test_and_set(&lock, __ATOMIC_ACQUIRE));
    for (size_t index = count; !gave_up && index--;)
        if (blocks[index].start == start) { blocks[index] = blocks[--count]; break; }
    __atomic_clear(&lock, __ATOMIC_RELEASE);
}

static int by_address(const void *one, const void *other) { return *(char **)one < *(char **)other ? -1 : 1; }

static void reach_from(char *from, char *to) {
    for (char **at = (char **)((uintptr_t)from + 7 & ~7); (char *)(at + 1) <= to; at++) {
        size_t low = 0, high = count;
        while (high - low > 1) *(*at < blocks[(low + high) / 2].start ? &high : &low) = (low + high) / 2;
        if (count && *at >= blocks[low].start && *at <= blocks[low].start + blocks[low].size) blocks[low].reached |= 1;
    }
}

static int has_returned;
int __real_main(int, char **, char **);
int __wrap_main(int argc, char **argv, char **environment) {
    int status = __real_main(argc, argv, environment);
    return has_returned = 1, status;
}

static void report_leaks(void) {
    void *stack[12];
    char place[500];
    int thread, more = 1, reported = 0;
    if (gave_up++ || !has_returned) return; /* After `exit`, the variables of unfinished calls still hold their blocks. */
    qsort(blocks, count, sizeof *blocks, by_address);
    reach_from(__data_start, _end);
    for (struct block *one = blocks; one < blocks + count; one++) {
        size_t depth = __asan_get_alloc_stack(one->start, stack, 2, &thread);
        one->reached |= depth < 2 || (char *)stack[1] < __executable_start || (char *)stack[1] > __etext;
    }
    while (more--)
        for (struct block *one = blocks; one < blocks + count; one++)
            if (one->reached == 1) one->reached = 3, more = 1, reach_from(one->start, one->start + one->size);
    for (struct block *one = blocks; one < blocks + count && reported < 20; one++) {
        if (one->reached) continue;
        fputs("\ngradewright: leak\n", stderr), reported++;
        for (size_t index = 1, depth = __asan_get_alloc_stack(one->start, stack, 12, &thread); index < depth; index++)
            if ((char *)stack[index] > __executable_start && (char *)stack[index] < __etext)
                __sanitizer_symbolize_pc((char *)stack[index] + 1, "frame %s:%l\n", place, sizeof place), fputs(place, stderr);
    }
}

__attribute__((destructor(101))) static void end(void) { report_leaks(); }
#endif

static void save_output(void) { fflush(stdout); }

__attribute__((constructor(101))) static void start(void) {
    __sanitizer_set_death_callback(save_output);
    seeks_loop = getenv("GRADEWRIGHT_LOOP") != NULL;
#ifdef __GLIBC__
    blocks = mmap(NULL, MOST_BLOCKS * sizeof *blocks, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    __sanitizer_install_malloc_and_free_hooks(allocated, freed);
#endif
}
