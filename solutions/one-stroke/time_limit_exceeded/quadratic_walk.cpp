// Mistake: each visit to a point looks for an unused pass from the top of its list, which is quadratic at a hub.
#include "../parts.h"

Stroke walk_and_rescan(Ways ways, int start) {
    const int used = 0;
    Stroke open{start}, backwards;
    while (!open.empty()) {
        std::vector<int> &onward = ways[open.back()];
        auto way = onward.begin();
        while (way != onward.end() && *way == used) way++;
        if (way == onward.end()) {
            backwards.push_back(open.back());
            open.pop_back();
        } else {
            open.push_back(std::exchange(*way, used));
        }
    }
    return {backwards.rbegin(), backwards.rend()};
}

int main() {
    Figure figure = read_figure();
    print(solve(figure, possible_ends(figure), walk_and_rescan));
}
