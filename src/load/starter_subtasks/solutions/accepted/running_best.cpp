// The best stretch that ends on a day extends the best one that ended the day before, unless that made a loss.
#include <cstdio>

int main() {
    long long ending_here, profit;
    if (std::scanf("%*d %lld", &ending_here) != 1) return 1;
    long long best = ending_here;
    int start = 1, first = 1, last = 1;
    for (int day = 2; std::scanf("%lld", &profit) == 1; day++) {
        if (ending_here < 0) ending_here = 0, start = day;
        ending_here += profit;
        if (ending_here > best) best = ending_here, first = start, last = day;
    }
    std::printf("%d %d\n", first, last);
}
