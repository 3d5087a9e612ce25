/* A stand-in for the header of Windows and Turbo C. */
#ifndef TTT_CONIO_H
#define TTT_CONIO_H

#ifdef __cplusplus
extern "C" {
/* C needs no declaration of these, and a program may define its own with other types. */
void clrscr(void);
void gotoxy(int column, int row);
void textcolor(int colour);
void textbackground(int colour);
#endif

int getch(void);
int _getch(void);
int getche(void);
int _getche(void);
int kbhit(void);
int _kbhit(void);

#ifdef __cplusplus
}
#endif
#endif
