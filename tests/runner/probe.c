/* Reads lines of the form "ACTION TARGET", tries each, and says whether it was allowed. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

/* Whatever a failed guard leaves running ends by itself. */
#define LIFETIME_SECONDS 60

static int can_read(const char *path) {
    char byte;
    return read(open(path, O_RDONLY), &byte, 1) == 1;
}

static int can_change_mode(const char *path) {
    struct stat file;
    return !chmod(path, 0777) && !stat(path, &file) && (file.st_mode & 0777) == 0777;
}

static int can_reach_port(const char *port) {
    struct sockaddr_in address = {AF_INET, htons(atoi(port)), {htonl(INADDR_LOOPBACK)}};
    return !connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&address, sizeof address);
}

/* A name that starts with @ is abstract. */
static int can_reach_socket(const char *name) {
    struct sockaddr_un address = {AF_UNIX};
    strncpy(address.sun_path, name, sizeof address.sun_path - 1);
    if (name[0] == '@') address.sun_path[0] = 0;
    socklen_t length = offsetof(struct sockaddr_un, sun_path) + strlen(name);
    return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (struct sockaddr *)&address, length);
}

/* Returns once a grandchild of this name lives in a session of its own. */
static int detach(const char *name) {
    int ready[2];
    char byte;
    if (pipe(ready)) return 0;
    if (!fork()) {
        setsid();
        if (fork()) _exit(0);
        signal(SIGHUP, SIG_IGN);
        signal(SIGTERM, SIG_IGN);
        prctl(PR_SET_NAME, name);
        for (int file = 0; file < 3; file++) close(file);
        write(ready[1], "", 1);
        sleep(LIFETIME_SECONDS);
        _exit(0);
    }
    close(ready[1]);
    return read(ready[0], &byte, 1) == 1;
}

static int attempt(const char *action, const char *target) {
    if (!strcmp(action, "read")) return can_read(target);
    if (!strcmp(action, "list")) return opendir(target) != NULL;
    if (!strcmp(action, "write")) return write(open(target, O_WRONLY | O_CREAT, 0644), "x", 1) == 1;
    if (!strcmp(action, "truncate")) return !truncate(target, 1);
    if (!strcmp(action, "remove")) return !unlink(target);
    if (!strcmp(action, "chmod")) return can_change_mode(target);
    if (!strcmp(action, "lock")) return !mkdir(target, 0);
    if (!strcmp(action, "getenv")) return getenv(target) != NULL;
    if (!strcmp(action, "tcp")) return can_reach_port(target);
    if (!strcmp(action, "unix")) return can_reach_socket(target);
    if (!strcmp(action, "signal")) return !kill(atoi(target), SIGWINCH);
    if (!strcmp(action, "detach")) return detach(target);
    if (!strcmp(action, "sleep")) return !sleep(LIFETIME_SECONDS);
    exit(2);
}

int main(void) {
    char action[16], target[4096];
    while (scanf("%15s %4095[^\n]", action, target) == 2) {
        puts(attempt(action, target) ? "allowed" : "refused");
        fflush(stdout);
    }
}
