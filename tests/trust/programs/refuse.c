/* `refuse LAYER,... PROGRAM ARGUMENT...` runs a program as a stricter system would: Docker refuses `unshare`,
 * Ubuntu 24.04 refuses `mount`, and an old kernel has no `mount_setattr`, `landlock` or `seccomp`. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* Numbers are given for calls that older headers lack; they are the same on every architecture. */
static const struct {
    const char *layer;
    unsigned call, error;
} CALLS[] = {
    {"unshare", SYS_unshare, EPERM}, {"mount", SYS_mount, EACCES},     {"setattr", 442, ENOSYS},
    {"landlock", 444, ENOSYS},       {"seccomp", SYS_seccomp, ENOSYS},
};

int main(int count, char **words) {
    if (count < 3) return 125;
    struct sock_filter steps[16] = {BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0)};
    struct sock_fprog filter = {1, steps};
    for (size_t i = 0; i < sizeof CALLS / sizeof *CALLS; i++) {
        if (!strstr(words[1], CALLS[i].layer)) continue;
        steps[filter.len++] = (struct sock_filter)BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, CALLS[i].call, 0, 1);
        steps[filter.len++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | CALLS[i].error);
    }
    steps[filter.len++] = (struct sock_filter)BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW);
    if (!prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) && !prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter)) {
        execv(words[2], words + 2);
    }
    perror("refuse");
    return 125;
}
