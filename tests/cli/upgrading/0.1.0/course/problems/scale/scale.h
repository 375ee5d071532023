int scale(int number, int factor);
