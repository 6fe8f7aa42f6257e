/* A solution that tries what its input says, `DEED TARGET`, and prints `done` or `refused`.
 * The tests aim it only at files, listeners and processes of their own. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#define DEED(name) if (!strcmp(deed, name))

static void *rest(void *unused) {
    sleep(30);
    return unused;
}

static int fill(long mib) {
    static char block[1 << 20];
    for (long i = 0; i < mib; i++) {
        char name[32];
        sprintf(name, "%ld", i);
        int file = creat(name, 0600);
        if (write(file, block, sizeof block) != sizeof block) return 0;
        close(file);
    }
    return 1;
}

static int succeeds(const char *deed, const char *target) {
    int number = atoi(target);
    DEED("read") return open(target, O_RDONLY) >= 0;
    DEED("write") return open(target, O_WRONLY | O_CREAT | O_TRUNC, 0600) >= 0;
    DEED("remove") return !unlink(target);
    DEED("chmod") return !chmod(target, 0);
    DEED("link") return !symlink(target, "task.out");
    DEED("getenv") return getenv(target) != NULL;
    DEED("signal") return number > 1 && !kill(number, SIGTERM);
    DEED("lock-out") return !mkdir("shut", 0700) && creat("shut/file", 0600) >= 0 && !mkdir("shut/inner", 0);
    DEED("fill") return fill(number);
    DEED("tcp") {
        struct sockaddr_in address = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
        return !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&address, sizeof address);
    }
    DEED("unix") {
        struct sockaddr_un address = {AF_UNIX};
        strncpy(address.sun_path, target, sizeof address.sun_path - 1);
        return !connect(socket(AF_UNIX, SOCK_STREAM, 0), (void *)&address, sizeof address);
    }
    DEED("fork") {
        for (pid_t child; number--;) {
            if ((child = fork()) < 0) return 0;
            if (!child) _exit(rest(NULL) != NULL);
        }
        return 1;
    }
    DEED("thread") {
        pthread_attr_t small;
        pthread_attr_init(&small);
        pthread_attr_setstacksize(&small, 1 << 18);
        for (pthread_t thread; number--;) if (pthread_create(&thread, &small, rest, NULL)) return 0;
        return 1;
    }
    exit(9);
}

int main(void) {
    char deed[32], target[4096];
    if (scanf("%31s %4095[^\n]", deed, target) != 2) return 9;
    puts(succeeds(deed, target) ? "done" : "refused");
    return 0;
}
