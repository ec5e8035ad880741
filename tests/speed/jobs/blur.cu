// The mean of the 25 pixels around each one of a square image.
#include "job.h"

EITHER unsigned char mean_at(const unsigned char *image, int row, int column, int n) {
  int sum = 0, count = 0;
  for (int y = row - 2; y <= row + 2; y++)
    for (int x = column - 2; x <= column + 2; x++)
      if (x >= 0 && y >= 0 && x < n && y < n) sum += image[y * n + x], count++;
  return (unsigned char)(count ? sum / count : 0);
}

#ifdef __CUDACC__
__global__ void blur(const unsigned char *from, unsigned char *to, int n) {
  if (PLACE < n * n) to[PLACE] = mean_at(from, PLACE / n, PLACE % n, n);
}
#else
PLAIN blur(const unsigned char *from, unsigned char *to, int n) {
  for (int row = 0; row < n; row++)
    for (int column = 0; column < n; column++) to[row * n + column] = mean_at(from, row, column, n);
}
#endif

int main(int argc, char **argv) {
  const int n = size_from(argc, argv);
  unsigned char *from = ARRAY(unsigned char, n *n), *to = ARRAY(unsigned char, n *n);
  for (int i = 0; i < n * n; i++) from[i] = i % n % 5 ? 0 : 250;
  RUN(blur, n * n, from, to, n);
  return to[n / 2 * n + n / 2] != 50;
}
