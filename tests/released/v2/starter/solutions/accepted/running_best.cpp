// The best stretch that ends on a day either starts there or extends the best one that ended the day before.
#include <algorithm>
#include <cstdio>

int main() {
    long long ending_here, profit;
    if (std::scanf("%*d %lld", &ending_here) != 1) return 1;
    long long best = ending_here;
    while (std::scanf("%lld", &profit) == 1) {
        ending_here = std::max(profit, ending_here + profit);
        best = std::max(best, ending_here);
    }
    std::printf("%lld\n", best);
}
