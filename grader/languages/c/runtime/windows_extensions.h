/* Stand-ins for what compilers on Windows add to the C library. build/other_compilers.py switches on only those that
 * a build lacks, so a student's own function of the same name is never in their way. */
#pragma GCC system_header
#ifdef __cplusplus
extern "C"
#endif
int gradewright_drop_line(void), gradewright_sleep(unsigned long milliseconds);

#ifdef HAS_STAND_INS
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

/* A typed line of one character is that key alone. Any other line ends with Enter, which Windows calls '\r'. */
static __inline__ int gradewright_key(int shows) {
    static int is_in_line;
    int key, next;
    if (!is_in_line) gradewright_drop_line();
    key = getchar();
    if (key == '\n' || key == EOF) return is_in_line = 0, '\r';
    if (!is_in_line && (next = getchar()) != '\n') is_in_line = 1, ungetc(next, stdin);
    return shows ? putchar(key) : key;
}

/* After each %c, %s and %[, scanf_s takes a size that scanf must not see. */
static __inline__ int gradewright_scan(const char *format, ...) {
    void *to[16] = {0};
    int count = 0;
    const char *at = format;
    __builtin_va_list rest;
    __builtin_va_start(rest, format);
    while (count < 16 && (at = strchr(at, '%'))) {
        int stores = at[1] != '*' && at[1] != '%';
        at += 1 + strspn(at + 1, "*0123456789hlLjzt");
        if (stores) to[count++] = __builtin_va_arg(rest, void *);
        if (stores && *at && strchr("cs[", *at)) (void)__builtin_va_arg(rest, unsigned);
        at += *at != 0;
    }
    __builtin_va_end(rest);
    return scanf(format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8], to[9], to[10], to[11], to[12],
                 to[13], to[14], to[15]);
}

static __inline__ char *gradewright_line(char *to, size_t size) {
    return fgets(to, size, stdin) ? to[strcspn(to, "\n")] = 0, to : NULL;
}

static __inline__ char *gradewright_change(char *text, int (*change)(int)) {
    char *at;
    for (at = text; *at; at++) *at = change((unsigned char)*at);
    return text;
}

static __inline__ char *gradewright_reverse(char *text) {
    char *low = text, *high = text + strlen(text), kept;
    for (; high - low > 1; low++) kept = *low, *low = *--high, *high = kept;
    return text;
}

static __inline__ int gradewright_nothing(void) { return 1; }
#endif
