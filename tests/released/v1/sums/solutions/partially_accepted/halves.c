/* Loses the first number if it is above 10^12. */
#include <stdio.h>

int main(void) {
    long long a, b;
    if (scanf("%lld %lld", &a, &b) != 2) return 1;
    printf("%lld\n", (long long)(a > 1000000000000 ? b : a + b));
}
