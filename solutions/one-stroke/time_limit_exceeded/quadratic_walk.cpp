// Mistake: each visit to a point looks for an unused pass from the top of its list, which is quadratic at a hub.
#include "../parts.h"

Stroke walk_and_rescan(Ways ways, int start) {
    Stroke open{start}, backwards;
    while (!open.empty()) {
        int top = ways.first[open.back()];
        if (int onward = take_pass(ways, open.back(), top)) {
            open.push_back(onward);
        } else {
            backwards.push_back(open.back());
            open.pop_back();
        }
    }
    return {backwards.rbegin(), backwards.rend()};
}

int main() {
    Figure figure = read_figure();
    print(solve(figure, possible_ends(figure), walk_and_rescan));
}
