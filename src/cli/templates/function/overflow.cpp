// The sum is cut to 32 bits.
#include <vector>

long long solution(std::vector<int> numbers) {
    long long sum = 0;
    for (int number : numbers) sum += number;
    return static_cast<int>(sum);
}
