/*     fail_at TALLY N PROGRAM
 *
 * Counts its runs in the length of the file TALLY. It becomes PROGRAM until the Nth, and then prints a wrong answer.
 */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int tally = argc == 4 ? open(argv[1], O_WRONLY | O_APPEND) : -1;
    if (write(tally, ".", 1) != 1) return 1;
    if (lseek(tally, 0, SEEK_CUR) < atol(argv[2])) return execv(argv[3], argv + 3);
    puts("wrong");
    return 0;
}
