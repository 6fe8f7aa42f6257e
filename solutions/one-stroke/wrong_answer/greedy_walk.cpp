// Mistake: the walk stops when it is stuck, and never splices in the loops that it went past.
#include "../parts.h"

Stroke walk_until_stuck(Ways ways, int start) {
    std::vector<int> next = ways.first;
    Stroke stroke{start};
    while (int onward = take_pass(ways, stroke.back(), next[stroke.back()])) stroke.push_back(onward);
    return stroke;
}

int main() {
    Figure figure = read_figure();
    print(solve(figure, possible_ends(figure), walk_until_stuck));
}
