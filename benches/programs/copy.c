/* Copies its input to its output, in next to no memory. */
#include <stdio.h>

int main(void) {
    static char buffer[1 << 16];
    for (size_t got; (got = fread(buffer, 1, sizeof buffer, stdin)) > 0;) fwrite(buffer, 1, got, stdout);
    return 0;
}
