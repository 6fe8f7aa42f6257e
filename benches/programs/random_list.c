/* Prints an input of sums.md that holds one short list, as a contestant's generator does. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

int main(void) {
    srand(getpid());
    int length = 2 + rand() % 7;
    printf("1\n%d\n", length);
    while (length--) printf("%d%c", 1 + rand() % 10, length ? ' ' : '\n');
    return 0;
}
