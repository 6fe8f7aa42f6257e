/* A reference that costs next to nothing: it prints the first number of its input. */
#include <stdio.h>

int main(void) {
    long number;
    return scanf("%ld", &number) != 1 || printf("%ld\n", number) < 0;
}
