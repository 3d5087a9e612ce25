/* Linked into a program that is checked for leaks. */

int __real_main(int count, char **words, char **environment);

/* The leak check takes a block to be in use if the stack points to it, and `main` leaves its variables there. */
__attribute__((noinline)) static void wipe_stack(void) {
    volatile char stack[1 << 16];
    for (unsigned index = 0; index < sizeof stack; index++) stack[index] = 0;
}

int __wrap_main(int count, char **words, char **environment) {
    int status = __real_main(count, words, environment);
    wipe_stack();
    return status;
}
