/* Linked into every C and C++ program. It answers chance and the clock from the grader's settings, saves the output
 * before a crash, and says when the program reads where the grader cannot see that from outside.
 * running/terminal/process.py writes the settings and reads the frames. */
#define _GNU_SOURCE
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <time.h>
#include <unistd.h>

#define MILLISECOND 1000000LL
#define SECOND 1000000000LL
#define EDGE (1.0 / (1 << 20))
#define NEARBY (1u << 17)

#ifdef _WIN32
#include <windows.h>
#define STEERED(name) steered_##name
#define REAL(name) real_##name
static int (*real_rand)(void);
static void (*real_srand)(unsigned);
#else
#include <dlfcn.h>
#include <fcntl.h>
/* Weak, so that a student's own function or variable of the same name is the one that counts. */
#define STEERED(name) __attribute__((weak)) name
#define REAL(name) ({ static void *found; (__typeof__(&name))(found ? found : (found = dlsym(RTLD_NEXT, #name))); })
#endif

static unsigned long long seed, state, first, span, started, passed, real_time, announces, consumed;
static unsigned fresh_seed, first_seed;
static char *stack_top;
static int frames = -1, has_fresh_seed, has_first_seed, is_steered, first_is_due;

static void frame(char kind, unsigned long long number) {
    char text[48] = "";
    if (frames >= 0) write(frames, text, 1 + sprintf(text + 1, "\033gradewright %c%020llu", kind, number));
}

/* Chance */

static uint64_t word(unsigned long long *from) {
    uint64_t z = *from += 0x9E3779B97F4A7C15ULL;
    z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9ULL;
    z = (z ^ (z >> 27)) * 0x94D049BB133111EBULL;
    return z ^ (z >> 31);
}

static uint64_t common_multiple(uint64_t one, uint64_t other) {
    uint64_t a = one, b = other, rest;
    for (; b; a = b, b = rest) rest = a % b;
    return one / a * other;
}

/* A number below `count` that stands for the first fraction, whether it is scaled or taken modulo `span`. At the top of
 * a sweep it is also the last value of the moduli just above `span`, so that `% 11` cannot pass for `% 10`. */
static uint64_t first_draw(uint64_t count) {
    double fraction = (first - 1) / 9007199254740992.0;
    uint64_t value = fraction * count, step = span;
    if (!span || span > count / span / 4) return value;
    if (fraction < 1 - 2 * EDGE) return value - value % span + (uint64_t)(fraction * span);
    for (uint64_t other = span + 1; other <= 4 * span + 8; other++)
        if (common_multiple(step, other) <= count / span / 4) step = common_multiple(step, other);
    return value - value % step - 1;
}

static uint64_t draw(uint64_t count, unsigned long long *from, int *is_first) {
    uint64_t value = *is_first && first ? first_draw(count) : (word(from) >> 32) % count;
    *is_first = 0;
    return value;
}

/* Whether a seed is the low half of an address on the stack, in the program or on the heap. Those differ from run to run
 * on a student's computer. Small numbers are passed over: people choose them, and a program that is never moved has them. */
static int is_address(unsigned value) {
    if (value < 1 << 24) return 0;
    char *frame = __builtin_frame_address(0), *block = malloc(1);
    unsigned from_block = value - (uintptr_t)block, from_program = value - (uintptr_t)&seed;
    uintptr_t depth = stack_top - frame;
    free(block);
    if (depth < 1 << 23 && (unsigned)(value - (uintptr_t)frame) < depth) return 1;
    return from_block + NEARBY < 2 * NEARBY || from_program + NEARBY < 2 * NEARBY;
}

/* Says, once, that this run may differ from one under another chance. */
static void asked(void) { static int told; if (frames >= 0 && !told) told = 1, frame('c', 0); }

/* A seed that comes from the clock, an address or a random_device is steered, and any other is the program's own affair.
 * The same seed starts the same stream again, so `srand(time(NULL))` inside a loop is the mistake that it really is. */
static void reseed(unsigned value) {
    is_steered = has_fresh_seed && value == fresh_seed;
    if (!is_steered && is_address(value)) asked(), is_steered = 1, value = 0; /* The same in every build. */
    if (!is_steered) return;
    if (!has_first_seed++) first_seed = value;
    state = seed + value, first_is_due = value == first_seed;
}

static unsigned fresh(unsigned value) { return asked(), has_fresh_seed = 1, fresh_seed = value; }
void STEERED(srand)(unsigned value) { reseed(value), REAL(srand)(value); }
int STEERED(rand)(void) { return is_steered ? draw(RAND_MAX + 1ULL, &state, &first_is_due) : REAL(rand)(); }

/* std::random_device, in libstdc++ and in libc++. */
unsigned _ZNSt13random_device9_M_getvalEv(void *device) {
    static unsigned long long count;
    unsigned long long from = ~seed + (count << 32);
    int is_first = !count++;
    return fresh(draw(1ULL << 32, &from, &is_first));
}
unsigned _ZNSt3__113random_deviceclEv(void *device) { return _ZNSt13random_device9_M_getvalEv(device); }

#ifndef _WIN32
/* The system's own sources, which need no seed. */
static uint64_t unseeded(uint64_t count) { return _ZNSt13random_device9_M_getvalEv(NULL) * count >> 32; }
uint32_t STEERED(arc4random)(void) { return unseeded(1ULL << 32); }
uint32_t STEERED(arc4random_uniform)(uint32_t count) { return unseeded(count); }
ssize_t STEERED(getrandom)(void *to, size_t size, unsigned flags) {
    for (size_t at = 0; at < size; at += 4) memcpy((char *)to + at, &(uint32_t){unseeded(1ULL << 32)}, size - at < 4 ? size - at : 4);
    return size;
}
int STEERED(getentropy)(void *to, size_t size) { return getrandom(to, size, 0), 0; }
#endif

#ifdef __GLIBC__
/* In place of the system's random devices, a pipe that is full of steered bytes. -1 for any other file. */
static int steered_device(const char *path) {
    static char bytes[1 << 16];
    int ends[2];
    if (!started || !path || (strcmp(path, "/dev/urandom") && strcmp(path, "/dev/random"))) return -1;
    if (pipe2(ends, O_NONBLOCK)) return -1;
    write(ends[1], bytes, getrandom(bytes, sizeof bytes, 0));
    return close(ends[1]), ends[0];
}
FILE *STEERED(fopen)(const char *path, const char *mode) {
    int device = steered_device(path);
    return device < 0 ? REAL(fopen)(path, mode) : fdopen(device, "r");
}
FILE *STEERED(fopen64)(const char *path, const char *mode) {
    int device = steered_device(path);
    return device < 0 ? REAL(fopen64)(path, mode) : fdopen(device, "r");
}
int STEERED(open)(const char *path, int flags, ...) {
    va_list more;
    int device = steered_device(path), mode = (va_start(more, flags), va_arg(more, int));
    return va_end(more), device < 0 ? REAL(open)(path, flags, mode) : device;
}
#endif

/* What fflush(stdin) does on Windows: the rest of the typed line is lost. Further words on it are kept, as on Linux. */
int gradewright_drop_line(void) {
#ifdef __GLIBC__
    char *at = stdin->_IO_read_ptr, *end = at ? memchr(at, '\n', stdin->_IO_read_end - at) : NULL, *word = at;
    if (!end || ((at == stdin->_IO_read_base || at[-1] == '\n') && lseek(0, 0, SEEK_CUR) >= 0)) return 0;
    while (*word == ' ' || *word == '\t') word++;
    if (word == at || word == end) stdin->_IO_read_ptr = end + 1;
    return 0;
#elif defined __APPLE__
    return lseek(0, 0, SEEK_CUR) < 0 ? fpurge(stdin) : 0;
#else
    return fflush(stdin);
#endif
}

/* The clock. Each reading moves it a millisecond, and sleep costs nothing. */

static unsigned long long now(void) { return asked(), started + (passed += MILLISECOND); }
/* No real clock reads the same at every start, and programs take their seeds from that. */
static unsigned long long head_start(void) { return seed % (10 * MILLISECOND); }
static int slept(long long nanoseconds) { return frame('t', (passed += nanoseconds) / MILLISECOND), 0; }

#ifdef _WIN32
static long long steered_time(long long *to) {
    long long seconds = fresh(now() / SECOND);
    return to ? *to = seconds : seconds;
}
static clock_t steered_clock(void) { return (now() - started) / MILLISECOND; }
static void WINAPI steered_sleep(DWORD milliseconds) { slept(milliseconds * MILLISECOND); }
static int steered_system(const char *command) { return 0; } /* `pause` and `cls` need a console. */

static BOOL WINAPI announced_read(HANDLE file, void *to, DWORD most, DWORD *count, OVERLAPPED *overlapped) {
    static HANDLE input;
    if (file != (input ? input : (input = GetStdHandle(STD_INPUT_HANDLE)))) return ReadFile(file, to, most, count, overlapped);
    frame('r', consumed);
    return ReadFile(file, to, most, count, overlapped) && (consumed += *count, 1);
}

/* Points a module's import of this name at our function, and returns what it led to. */
static void *redirect(const char *module, const char *name, void *ours) {
    char *base = (char *)GetModuleHandleA(module);
    void *former = NULL;
    if (!base) return NULL;
    IMAGE_NT_HEADERS *headers = (void *)(base + ((IMAGE_DOS_HEADER *)base)->e_lfanew);
    IMAGE_IMPORT_DESCRIPTOR *library = (void *)(base + headers->OptionalHeader.DataDirectory[1].VirtualAddress);
    for (; library->Name; library++) {
        ULONG_PTR *names = (void *)(base + library->OriginalFirstThunk);
        for (void **slot = (void *)(base + library->FirstThunk); *names; names++, slot++) {
            DWORD protection;
            if (IMAGE_SNAP_BY_ORDINAL(*names) || strcmp(base + *names + 2, name)) continue;
            VirtualProtect(slot, sizeof *slot, PAGE_EXECUTE_READWRITE, &protection);
            former = *slot, *slot = ours;
        }
    }
    return former;
}

static void install(void) {
    SetErrorMode(SEM_NOGPFAULTERRORBOX);
    frames = dup(1);
    setvbuf(stdout, NULL, _IONBF, 0);
    setvbuf(stderr, NULL, _IONBF, 0);
    real_rand = redirect(NULL, "rand", steered_rand), real_srand = redirect(NULL, "srand", steered_srand);
    redirect(NULL, "time", steered_time), redirect(NULL, "_time64", steered_time);
    redirect(NULL, "clock", steered_clock), redirect(NULL, "system", steered_system);
    if (!real_time) redirect(NULL, "Sleep", steered_sleep);
    if (announces) redirect("msvcrt.dll", "ReadFile", announced_read), redirect("ucrtbase.dll", "ReadFile", announced_read);
}
#else
void STEERED(srandom)(unsigned value) { reseed(value), REAL(srandom)(value); }
long STEERED(random)(void) { return is_steered ? draw(1ULL << 31, &state, &first_is_due) : REAL(random)(); }

/* Timed waits end by the real clock, so a program with threads, timers or children gets that one, but for its date. */
static int read_clock(clockid_t which, struct timespec *to) {
    if (real_time || !started) return REAL(clock_gettime)(which, to);
    unsigned long long nanoseconds = now() - (which == CLOCK_REALTIME ? 0 : started - head_start());
    return to->tv_sec = nanoseconds / SECOND, to->tv_nsec = nanoseconds % SECOND, 0;
}
static int wait_for(long long nanoseconds, struct timespec *left) {
    struct timespec length = {nanoseconds / SECOND, nanoseconds % SECOND};
    return real_time ? REAL(nanosleep)(&length, left) : slept(nanoseconds);
}

int STEERED(clock_gettime)(clockid_t which, struct timespec *to) { return read_clock(which, to); }
int STEERED(gettimeofday)(struct timeval *restrict to, void *restrict zone) {
    struct timespec time;
    return read_clock(CLOCK_REALTIME, &time), to->tv_sec = time.tv_sec, to->tv_usec = time.tv_nsec / 1000, 0;
}
time_t STEERED(time)(time_t *to) {
    static time_t first_reading;
    struct timespec real;
    time_t seconds = now() / SECOND;
    if (real_time && !REAL(clock_gettime)(CLOCK_MONOTONIC, &real)) {
        long long milliseconds = real.tv_sec * 1000LL + real.tv_nsec / MILLISECOND;
        seconds = started / SECOND + (milliseconds - (first_reading ? first_reading : (first_reading = milliseconds))) / 1000;
    }
    fresh(seconds);
    return to ? *to = seconds : seconds;
}
clock_t STEERED(clock)(void) {
    return real_time ? REAL(clock)() : (now() - started + head_start()) / (SECOND / CLOCKS_PER_SEC);
}
pid_t STEERED(getpid)(void) { return real_time || !started ? REAL(getpid)() : fresh(1000 + seed % 30000); }
int STEERED(usleep)(useconds_t microseconds) { return wait_for(microseconds * 1000LL, NULL); }
int STEERED(nanosleep)(const struct timespec *length, struct timespec *left) {
    return wait_for(length->tv_sec * SECOND + length->tv_nsec, left);
}
int gradewright_sleep(unsigned long milliseconds) { return wait_for(milliseconds * MILLISECOND, NULL); }
unsigned STEERED(sleep)(unsigned seconds) {
    struct timespec left = {0};
    return wait_for(seconds * SECOND, &left) ? left.tv_sec : 0;
}

/* Commands of the Windows console have nothing to do here, and the shell would complain of them. */
int STEERED(system)(const char *command) {
    size_t length = command ? strcspn(command, " >") : 0;
    for (const char **name = (const char *[]){"pause", "cls", "color", "title", "chcp", NULL}; *name; name++)
        if (length == strlen(*name) && !strncasecmp(command, *name, length)) return 0;
    return REAL(system)(command);
}

static ssize_t announced_read(void *cookie, char *to, size_t most) {
    fflush(stdout);
    frame('r', consumed);
    ssize_t count = read(0, to, most);
    return consumed += count > 0 ? count : 0, count;
}
static int announced_short_read(void *cookie, char *to, int most) { return announced_read(cookie, to, most); }

static void save_output(int signal) { fflush(stdout), raise(signal); }

static void install(void) {
    static char stack[1 << 16];
    struct sigaction action = {.sa_handler = save_output, .sa_flags = SA_ONSTACK | SA_RESETHAND};
    frames = fcntl(1, F_DUPFD_CLOEXEC, 100);
    setvbuf(stdout, NULL, _IOLBF, BUFSIZ);
    if (!dlsym(RTLD_DEFAULT, "__asan_init")) { /* The sanitizer has handlers of its own. */
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
        for (const int *crash = (const int[]){SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, 0}; *crash; crash++)
            sigaction(*crash, &action, NULL);
    }
#ifdef __GLIBC__
    if (announces) stdin = fopencookie(NULL, "r", (cookie_io_functions_t){.read = announced_read});
#elif defined __APPLE__
    if (announces) stdin->_read = announced_short_read;
#endif
}
#endif

__attribute__((constructor(101))) static void start(void) {
    char *settings = stack_top = getenv("GRADEWRIGHT_RUN"); /* The environment lies above every frame. */
    unsigned long long *fields[] = {&seed, &first, &span, &started, &real_time, &announces};
    for (int index = 0; settings && index < 6; index++) *fields[index] = strtoull(settings, &settings, 16);
    if (settings) install();
}
