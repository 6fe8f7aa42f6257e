// Mistake: backtracking from every start. It is right on all three levels, and exponential.
#include "../parts.h"

std::vector<std::vector<Line *>> touching;
Stroke stroke;

bool finish_from(int point, int steps) {
    stroke.push_back(point);
    if (steps == 0) return true;
    for (Line *line : touching[point]) {
        if (line->times == 0) continue;
        line->times--;
        if (finish_from(line->from + line->to - point, steps - 1)) return true;
        line->times++;
    }
    stroke.pop_back();
    return false;
}

int main() {
    Figure figure = read_figure();
    touching.resize(figure.points + 1);
    int steps = 0;
    for (Line &line : figure.lines) {
        touching[line.from].push_back(&line);
        if (!line.arrow) touching[line.to].push_back(&line);
        steps += line.times;
    }
    for (int start = 1; start <= figure.points && !finish_from(start, steps);) start++;
    print(stroke);
}
