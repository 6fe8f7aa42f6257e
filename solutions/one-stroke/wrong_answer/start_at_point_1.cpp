// Mistake: the stroke always starts at point 1, which may be even when others are odd, or have no line.
#include "../parts.h"

int main() {
    Figure figure = read_figure();
    std::vector<Ends> choices = possible_ends(figure);
    for (auto &[start, end] : choices) {
        if (start == end) end = 1;
        start = 1;
    }
    print(solve(figure, choices));
}
