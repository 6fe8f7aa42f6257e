/* The least that any judge must do: start a program once per case, and read what it prints.
 *
 *     bare_loop INPUTS PROGRAM [ARGUMENT...]
 *
 * INPUTS holds boards of 20 bytes each. Nothing is limited, confined or compared. It prints how many bytes the
 * program wrote in all, so that the caller can tell that the work was done.
 */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { WORKERS = 2, BOARD = 20 };

static long run_case(int input, char **command) {
    int output[2], status;
    if (pipe2(output, O_CLOEXEC) < 0) err(1, "pipe");
    pid_t child = vfork();
    if (child == 0) {
        dup2(input, 0);
        dup2(output[1], 1);
        execv(command[0], command);
        _exit(127);
    }
    if (child < 0) err(1, "vfork");
    close(output[1]);
    char buffer[4096];
    long written = 0;
    for (ssize_t got; (got = read(output[0], buffer, sizeof buffer)) > 0;) written += got;
    close(output[0]);
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) < 0 || status != 0) errx(1, "%s failed", command[0]);
    return written;
}

static long work(const char *boards, long count, int worker, char **command) {
    int input = memfd_create("input", MFD_CLOEXEC);
    long written = 0;
    for (long i = worker; i < count; i += WORKERS) {
        if (pwrite(input, boards + i * BOARD, BOARD, 0) != BOARD || lseek(input, 0, SEEK_SET) < 0) err(1, "input");
        written += run_case(input, command);
    }
    return written;
}

int main(int argc, char **argv) {
    if (argc < 3) errx(2, "usage: bare_loop INPUTS PROGRAM [ARGUMENT...]");
    struct stat file;
    int inputs = open(argv[1], O_RDONLY | O_CLOEXEC);
    if (inputs < 0 || fstat(inputs, &file) < 0) err(1, "%s", argv[1]);
    const char *boards = mmap(NULL, file.st_size, PROT_READ, MAP_PRIVATE, inputs, 0);
    long *written = mmap(NULL, WORKERS * sizeof *written, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (boards == MAP_FAILED || written == MAP_FAILED) err(1, "mmap");
    for (int worker = 0; worker < WORKERS; worker++) {
        pid_t child = fork();
        if (child < 0) err(1, "fork");
        if (child == 0) {
            written[worker] = work(boards, file.st_size / BOARD, worker, argv + 2);
            return 0;
        }
    }
    long total = 0;
    int failed = 0;
    for (int status; wait(&status) > 0;) failed |= status != 0;
    for (int worker = 0; worker < WORKERS; worker++) total += written[worker];
    printf("%ld\n", total);
    return failed;
}
