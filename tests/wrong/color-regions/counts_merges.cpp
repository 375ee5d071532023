// Mistake: takes a region off for each pair of labels that touch, even if a third joins them already.
#include <iostream>
#include <set>
#include <string>
#include <vector>
using namespace std;

int count_regions(const vector<string> &picture) {
    int n = picture.size(), labels = 0;
    vector<vector<int>> label(n, vector<int>(n));
    set<pair<int, int>> joins;
    for (int r = 0; r < n; r++)
        for (int c = 0; c < n; c++) {
            int up = r && picture[r - 1][c] == picture[r][c] ? label[r - 1][c] : 0;
            int left = c && picture[r][c - 1] == picture[r][c] ? label[r][c - 1] : 0;
            label[r][c] = up ? up : left ? left : ++labels;
            if (up && left && up != left) joins.insert({min(up, left), max(up, left)});
        }
    return labels - joins.size();
}

int main() {
    int n;
    cin >> n;
    vector<string> picture(n);
    for (auto &row : picture) cin >> row;
    cout << count_regions(picture) << ' ';
    for (auto &row : picture)
        for (char &cell : row)
            if (cell == 'G') cell = 'R';
    cout << count_regions(picture) << '\n';
}
