// The right steps of a solution, shared by the faulty ones so that each shows only its own mistake.
// accepted/trails.cpp explains the method.
#pragma once

#include <cstdio>
#include <utility>
#include <vector>

struct Line {
    int from, to, times, arrow;
};

struct Figure {
    int points;
    std::vector<Line> lines;
};

struct Pass {
    int from, to, arrow;
};

// The first and the last point of a stroke.
using Ends = std::pair<int, int>;
// Empty if there is none.
using Stroke = std::vector<int>;

inline Figure read_figure() {
    Figure figure;
    std::scanf("%d %*d", &figure.points);
    for (Line line; std::scanf("%d %d %d %d", &line.from, &line.to, &line.times, &line.arrow) == 4;) {
        figure.lines.push_back(line);
    }
    return figure;
}

inline void print(const Stroke &stroke) {
    if (stroke.empty()) std::puts("Impossible");
    for (int point : stroke) std::printf("%d\n", point);
}

// The two odd points in both orders, or any point with a line if none is odd.
inline std::vector<Ends> possible_ends(const Figure &figure) {
    std::vector<int> degree(figure.points + 1), odd;
    for (Line line : figure.lines) degree[line.from] += line.times, degree[line.to] += line.times;
    for (int point = 1; point <= figure.points; point++) {
        if (degree[point] % 2) odd.push_back(point);
    }
    if (odd.empty()) return {{figure.lines[0].from, figure.lines[0].from}};
    if (odd.size() == 2) return {{odd[0], odd[1]}, {odd[1], odd[0]}};
    return {};
}

// Every pass in a direction that suits a stroke with these ends, or none if the arrows cannot balance.
inline std::vector<Pass> direct(const Figure &figure, Ends ends) {
    std::vector<Pass> passes;
    std::vector<std::vector<int>> touching(figure.points + 1);
    std::vector<int> excess(figure.points + 1);
    for (Line line : figure.lines) {
        while (line.times--) {
            for (int point : {line.from, line.to}) touching[point].push_back(passes.size());
            passes.push_back({line.from, line.to, line.arrow});
            excess[line.from]++, excess[line.to]--;
            if (!line.arrow) std::swap(line.from, line.to);
        }
    }
    excess[ends.first]--, excess[ends.second]++;

    for (bool found = true; std::exchange(found, false);) {
        std::vector<unsigned> tried(figure.points + 1);
        std::vector<char> closed(figure.points + 1);
        for (int source = 1; source <= figure.points; source++) {
            std::vector<Pass *> trail;
            while (excess[source] > 1) {
                int point = trail.empty() ? source : trail.back()->to;
                closed[point] = true;
                if (excess[point] < -1) {
                    for (Pass *pass : trail) {
                        closed[pass->from] = closed[pass->to] = false;
                        std::swap(pass->from, pass->to);
                    }
                    trail.clear();
                    excess[source] -= 2, excess[point] += 2;
                    found = true;
                } else if (tried[point] < touching[point].size()) {
                    Pass &pass = passes[touching[point][tried[point]++]];
                    if (!pass.arrow && pass.from == point && !closed[pass.to]) trail.push_back(&pass);
                } else if (trail.empty()) {
                    break;
                } else {
                    for (int number : touching[point]) {
                        Pass &pass = passes[number];
                        if (excess[point] < 2 || pass.arrow || pass.to != trail.back()->from) continue;
                        excess[point] -= 2, excess[pass.to] += 2;
                        std::swap(pass.from, pass.to);
                    }
                    trail.pop_back();
                }
            }
        }
    }
    for (int left : excess) {
        if (left) return {};
    }
    return passes;
}

// For each point, where its passes lead.
using Ways = std::vector<std::vector<int>>;

// Hierholzer's method: every pass that can be reached from `start`, once.
inline Stroke walk(Ways ways, int start) {
    Stroke open{start}, backwards;
    while (!open.empty()) {
        std::vector<int> &onward = ways[open.back()];
        if (onward.empty()) {
            backwards.push_back(open.back());
            open.pop_back();
        } else {
            open.push_back(onward.back());
            onward.pop_back();
        }
    }
    return {backwards.rbegin(), backwards.rend()};
}

inline Ways ways_of(const Figure &figure, const std::vector<Pass> &passes) {
    Ways ways(figure.points + 1);
    for (Pass pass : passes) ways[pass.from].push_back(pass.to);
    return ways;
}

// A stroke with the first of `choices` that has one.
inline Stroke solve(const Figure &figure, const std::vector<Ends> &choices, Stroke (*follow)(Ways, int) = walk) {
    for (Ends ends : choices) {
        std::vector<Pass> passes = direct(figure, ends);
        if (passes.empty()) continue;
        Stroke stroke = follow(ways_of(figure, passes), ends.first);
        if (stroke.size() == passes.size() + 1) return stroke;
    }
    return {};
}
