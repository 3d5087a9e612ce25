/* A stand-in for the header of Visual Studio's templates, in a build without wide characters. */
#ifndef TTT_TCHAR_H
#define TTT_TCHAR_H
typedef char _TCHAR, TCHAR;
#define _T(text) text
#define _tmain main
#define _tprintf printf
#endif
