// A matrix times a vector, a thread for each row.
#include "job.h"

#define MULTIPLY_ROW(row)                                        \
  float sum = 0;                                                 \
  for (int k = 0; k < n; k++) sum += matrix[(row)*n + k] * x[k]; \
  y[row] = sum

#ifdef __CUDACC__
__global__ void multiply(const float *matrix, const float *x, float *y, int n) {
  if (PLACE >= n) return;
  MULTIPLY_ROW(PLACE);
}
#else
PLAIN multiply(const float *matrix, const float *x, float *y, int n) {
  for (int row = 0; row < n; row++) {
    MULTIPLY_ROW(row);
  }
}
#endif

int main(int argc, char **argv) {
  const int n = size_from(argc, argv);
  float *matrix = ARRAY(float, n *n), *x = ARRAY(float, n), *y = ARRAY(float, n);
  int wrong = 0;
  for (int i = 0; i < n * n; i++) matrix[i] = 3;
  for (int i = 0; i < n; i++) x[i] = 2;
  RUN(multiply, n, matrix, x, y, n);
  for (int i = 0; i < n; i++) wrong += (int)y[i] != 6 * n;
  return wrong != 0;
}
