/* Stand-ins for the additions of Microsoft's C library. Only the names that a program uses are mapped to these. */
#ifndef TTT_MICROSOFT_H
#define TTT_MICROSOFT_H

#include <stdarg.h>
#include <stdio.h>

/* Each %c, %s and %[ takes a size after its buffer, which scanf must not see. */
static inline int ttt_scanf_s(const char *format, ...) {
    enum { MOST = 12 };
    void *to[MOST] = {0};
    int count = 0;
    va_list arguments;
    va_start(arguments, format);
    for (const char *at = format; count < MOST && (at = __builtin_strchr(at, '%')) && *++at; at++) {
        if (*at == '%' || *at == '*') continue;
        at += __builtin_strspn(at, "0123456789hlL");
        to[count++] = va_arg(arguments, void *);
        if (!*at) break;
        if (__builtin_strchr("cs[", *at)) (void)va_arg(arguments, unsigned);
    }
    va_end(arguments);
    return scanf(format, to[0], to[1], to[2], to[3], to[4], to[5], to[6], to[7], to[8], to[9], to[10], to[11]);
}

static inline char *ttt_gets_s(char *line, size_t size) {
    if (!fgets(line, (int)size, stdin)) return NULL;
    line[__builtin_strcspn(line, "\n")] = '\0';
    return line;
}

static inline char *ttt_itoa(int number, char *text, int base) {
    sprintf(text, base == 16 ? "%x" : base == 8 ? "%o" : "%d", number);
    return text;
}

static inline char *ttt_gets(char *line) { return ttt_gets_s(line, 4096); }
static inline int ttt_strcpy_s(char *to, size_t size, const char *from) { return !__builtin_strcpy(to, from); }
static inline int ttt_strcat_s(char *to, size_t size, const char *from) { return !__builtin_strcat(to, from); }
static inline int ttt_fopen_s(FILE **file, const char *path, const char *mode) { return !(*file = fopen(path, mode)); }

#define ttt_printf_s printf
#define ttt__itoa ttt_itoa
#define ttt__stricmp __builtin_strcasecmp
#define ttt_stricmp __builtin_strcasecmp
#define ttt_strcmpi __builtin_strcasecmp

#ifdef __cplusplus
/* C++ may leave out the size of an array. */
template <size_t N> char *ttt_gets_s(char (&line)[N]) { return ttt_gets_s(line, N); }
template <size_t N> int ttt_strcpy_s(char (&to)[N], const char *from) { return ttt_strcpy_s(to, N, from); }
template <class... A> int ttt_sprintf_s(char *to, size_t size, const char *format, A... values) {
    return snprintf(to, size, format, values...);
}
template <size_t N> int ttt_strcat_s(char (&to)[N], const char *from) { return ttt_strcat_s(to, N, from); }
template <size_t N, class... A> int ttt_sprintf_s(char (&to)[N], const char *format, A... values) {
    return snprintf(to, N, format, values...);
}
#else
#define ttt_sprintf_s snprintf
#endif
#endif
