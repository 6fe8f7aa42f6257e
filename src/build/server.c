/* The fork server, linked into every C, C++ and Rust program.
 *
 * It runs from .preinit_array, before any constructor. If the harness has opened descriptor 198, it stays
 * here and forks once per request; each fork returns, and goes on as the program. Otherwise it does nothing.
 *
 * A request is a 32-bit zero. A reply is three 64-bit numbers: wait status, CPU microseconds, peak KiB.
 * System calls go through syscall(), because a solution may well have globals named `read` or `fork`.
 */
#define _GNU_SOURCE
#include <errno.h>
#include <stdint.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { CONTROL = 198 };

#ifdef __GLIBC__
extern pid_t __fork(void);
#define fork __fork
#endif

static uint64_t microseconds(struct timeval time) { return (uint64_t)time.tv_sec * 1000000 + time.tv_usec; }

static void serve(void) {
    /* Once it has greeted, the server is tied to one processor. Each fork takes all of them back. */
    uint64_t processors[16] = {0};
    syscall(SYS_sched_getaffinity, 0, sizeof processors, processors);
    if (syscall(SYS_write, CONTROL, "", 1) != 1) {
        errno = 0;
        return;
    }
    uint32_t request;
    while (syscall(SYS_read, CONTROL, &request, sizeof request) == sizeof request) {
        pid_t child = fork();
        if (child == 0) {
            syscall(SYS_sched_setaffinity, 0, sizeof processors, processors);
            syscall(SYS_close, CONTROL);
            return;
        }
        int status;
        struct rusage usage;
        if (child < 0 || syscall(SYS_wait4, child, &status, 0, &usage) != child) break;
        uint64_t reply[] = {status, microseconds(usage.ru_utime) + microseconds(usage.ru_stime), usage.ru_maxrss};
        if (syscall(SYS_write, CONTROL, reply, sizeof reply) != sizeof reply) break;
    }
    _exit(0);
}

__attribute__((section(".preinit_array"), used)) static void (*const entry)(void) = serve;
