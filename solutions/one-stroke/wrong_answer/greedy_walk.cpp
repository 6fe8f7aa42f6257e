// Mistake: the walk stops when it is stuck, and never splices in the loops that it went past.
#include "../parts.h"

Stroke walk_until_stuck(Ways ways, int start) {
    Stroke stroke{start};
    while (!ways[stroke.back()].empty()) {
        std::vector<int> &onward = ways[stroke.back()];
        stroke.push_back(onward.back());
        onward.pop_back();
    }
    return stroke;
}

int main() {
    Figure figure = read_figure();
    print(solve(figure, possible_ends(figure), walk_until_stuck));
}
