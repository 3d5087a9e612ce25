/* A stand-in for the console functions of Windows. Colours, sounds and titles do nothing. */
#ifndef TTT_WINDOWS_H
#define TTT_WINDOWS_H

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

typedef void *HANDLE, *HWND;
typedef int BOOL;
typedef short SHORT;
typedef char CHAR, TCHAR;
typedef unsigned char BYTE;
typedef unsigned short WORD;
typedef unsigned int UINT;
typedef unsigned long DWORD;
typedef struct { SHORT X, Y; } COORD;
typedef struct { SHORT Left, Top, Right, Bottom; } SMALL_RECT;
typedef struct { DWORD dwSize; BOOL bVisible; } CONSOLE_CURSOR_INFO;
typedef struct {
    COORD dwSize, dwCursorPosition;
    WORD wAttributes;
    SMALL_RECT srWindow;
    COORD dwMaximumWindowSize;
} CONSOLE_SCREEN_BUFFER_INFO;

#define TRUE 1
#define FALSE 0
#define TEXT(text) text
#define CP_UTF8 65001
#define STD_INPUT_HANDLE ((DWORD)-10)
#define STD_OUTPUT_HANDLE ((DWORD)-11)
#define INVALID_HANDLE_VALUE ((HANDLE)-1)
#define ENABLE_VIRTUAL_TERMINAL_PROCESSING 4
enum {
    FOREGROUND_BLUE = 1, FOREGROUND_GREEN = 2, FOREGROUND_RED = 4, FOREGROUND_INTENSITY = 8,
    BACKGROUND_BLUE = 16, BACKGROUND_GREEN = 32, BACKGROUND_RED = 64, BACKGROUND_INTENSITY = 128
};

#ifdef __cplusplus
extern "C" {
#endif
void Sleep(DWORD milliseconds);
void ttt_place_cursor(int column, int row);
void ttt_clear_screen(void);
#ifdef __cplusplus
}
#endif

static inline HANDLE GetStdHandle(DWORD which) { return (HANDLE)which; }
static inline BOOL Beep(DWORD frequency, DWORD duration) { return TRUE; }
static inline BOOL SetConsoleTextAttribute(HANDLE console, WORD attributes) { return TRUE; }
static inline BOOL SetConsoleTitle(const char *title) { return TRUE; }
static inline BOOL SetConsoleTitleA(const char *title) { return TRUE; }
static inline BOOL SetConsoleCP(UINT page) { return TRUE; }
static inline BOOL SetConsoleOutputCP(UINT page) { return TRUE; }
static inline BOOL SetConsoleMode(HANDLE console, DWORD mode) { return TRUE; }
static inline BOOL GetConsoleMode(HANDLE console, DWORD *mode) { *mode = 0; return TRUE; }
static inline BOOL SetConsoleCursorInfo(HANDLE console, const CONSOLE_CURSOR_INFO *info) { return TRUE; }
static inline BOOL GetConsoleCursorInfo(HANDLE console, CONSOLE_CURSOR_INFO *info) { return TRUE; }
static inline BOOL SetConsoleCursorPosition(HANDLE console, COORD place) {
    ttt_place_cursor(place.X + 1, place.Y + 1);
    return TRUE;
}
static inline BOOL GetConsoleScreenBufferInfo(HANDLE console, CONSOLE_SCREEN_BUFFER_INFO *info) {
    CONSOLE_SCREEN_BUFFER_INFO usual = {{80, 25}, {0, 0}, 7, {0, 0, 79, 24}, {80, 25}};
    *info = usual;
    return TRUE;
}
static inline BOOL FillConsoleOutputCharacter(HANDLE console, TCHAR with, DWORD count, COORD from, DWORD *done) {
    ttt_clear_screen();
    return TRUE;
}
static inline BOOL FillConsoleOutputAttribute(HANDLE console, WORD with, DWORD count, COORD from, DWORD *done) {
    return TRUE;
}
#endif
