// Adds up each list, for sums.md.
#include <cstdio>

int main() {
    int tests, length, value;
    if (scanf("%d", &tests) != 1) return 1;
    while (tests-- && scanf("%d", &length) == 1) {
        long long sum = 0;
        while (length-- && scanf("%d", &value) == 1) sum += value;
        printf("%lld\n", sum);
    }
}
