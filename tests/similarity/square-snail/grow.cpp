#include <deque>
#include <iostream>
typedef std::deque<std::deque<int>> Square;
void wrap(Square &s, int &top) {
    s.emplace_front();
    for (size_t k = 1; k < s.size(); ++k) s.front().push_back(top--);
    for (auto &row : s) row.push_back(top--);
    s.emplace_back();
    while (s.back().size() < s.front().size()) s.back().push_front(top--);
    for (auto it = s.rbegin(); it != s.rend(); ++it) it->push_front(top--);
}
int main() {
    size_t want;
    std::cin >> want;
    int top = want * want;
    Square s;
    if (want & 1) s.push_back({top--});
    while (top) wrap(s, top);
    char before = '[';
    for (const auto &row : s)
        for (auto cell : row) {
            std::cout << before << cell;
            before = ',';
        }
    std::cout << "]\n";
}
