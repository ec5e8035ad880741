"""Prints a CUDA program of random kernels. Usage: write_kernels.py SEED COUNT

The program runs the kernel that its argument names. The first few each have one oddity in a late
block, which the quick paths must notice, and little else that they could stumble over.
"""

import random
import sys
from collections.abc import Callable
from pathlib import Path

HARNESS = Path(__file__).with_name("random_kernels.h").resolve()
INTS, FLOATS = ("u", "v", "w"), ("x", "y")

# Each is harmless until `bad` is 1, so its sites are known ones by then.
ODDITIES = (
    "out[i - bad] = u;",
    "u += out[i + bad];",
    "u += out[bad ? i % 7 : i];",
    "out[bad ? i % 7 : i] = 5;",
    "out[i] = in[i]; u += out[bad ? t : i];",
    "u += in[bad * ELEMENTS + t];",
    "u += half_written[bad * 2000 + t];",
    "if (t == 0) half_set[0] = 1; __syncthreads(); u += half_set[bad];",
    "tile[t ^ bad] = u;",
    "u += tile[(t + bad) % THREADS]; tile[t] = v;",
    "atomicAdd(&counts[0], 1); u += counts[1 - bad];",
    "tile[t] = u; __syncwarp(); u += tile[t ^ (bad ? 32 : 1)];",
    "spare[i] = 1; u += spare[i - bad * THREADS];",
    "spare[i] = n - 333; u += spare[i - bad * THREADS];",
    "u += spare[i]; spare[bad ? i - THREADS : HALF + i] = v;",
    "if (spare[blockIdx.x == 5 ? i : bad ? i - THREADS : HALF + i] == 7) u++; spare[i] = 1;",
    "spare[2 * i] = u; v += spare[2 * i - bad * (t % 32)];",
    "tile[t] = u; u += tile[t ^ bad];",
    "for (int k = 0; k < 700; k++) u += in[(t < 9 ? k * 300 : 9000 - k * 11) + i * bad * 64];",
    "for (int k = 0; k < 600 + t; k++) if (t % 2 || k % 3) spare[i] += in[k * 40 + i * 9];",
    "u += given.small[((size_t)bad << 50) + t % 2];",
    "if (u & 1) counts[0] = 1 + bad;",
    "if (t % 3) counts[t & 1] = 1; u += counts[2 - 2 * bad];",
    "u += counts[2 - 2 * bad]; if (t % 3) counts[0] = 1;",
    "spare[bad ? i % 5 : i / 2] = i < THREADS ? 1 : bad;",
    "if (t == 0) for (v = *counts; (w = atomicCAS(counts, v, v * 3 + u)) != v;) v = w;",
    "if (t == 0 || (bad && t < 40)) { v = *counts; u += atomicCAS(counts, v, v + t + 1); }",
    "if (t == 3) { for (int k = 0; k < 600; k++) u += in[k]; v += counts[-bad]; }"
    " if (t == 40) u += atomicExch(counts - 1, i);",
    "if (t == 3) { v = *counts; atomicAdd(counts + 1 - bad, 1); } if (t == 1) atomicExch(counts, i);",
    "atomicAdd(&sums[0], x * 0.1f); atomicAdd(&sums[1 - bad], x / 7);",
    "tile[t] += u; if (t < 32) u += tile[t + 32 * bad];",
    "if (t < 32) tile[t + bad] = u; else tile[t] = v;",
    "if (t < 32 && (!blockIdx.x || bad)) u += tile[t + bad]; tile[t] += v;",
    "atomicAdd(&tally[t & 3], u); if (!blockIdx.x || bad) u += tally[4 - 4 * bad];",
    "atomicAdd(&tally[t & 3], u); if (!blockIdx.x || bad) atomicAnd(&tally[4 - 4 * bad], ~(1 << t % 8));"
    " __syncthreads(); u += tally[0];",
    "atomicAdd(&spare[u % 61 * 9], 1); v += spare[bad ? u % 61 * 9 : HALF];",
    "for (int k = 0; k < 20 - bad * (t % 3); k++) u += in[i * 20 + k] + in[i * 90 + k / 2 * 3];",
    "if (t < 32) u += tally[t & 3]; if (t / 2 == 1 && (!blockIdx.x || bad)) tally[7 - 4 * bad - t] = v;",
    "if (t / 2 == 1 && (!blockIdx.x || bad)) tally[7 - 4 * bad - t] = v; u += tally[t & 3];",
    "spare[i / 2] = bad && t % 2; __syncthreads(); if (t % 2) spare[i / 2] = 0;",
    "spare[(i + 1) / 2] = bad && t % 2 && t % 32 < 9;",
    "spare[2 * i] = u + 1; v += spare[bad ? 2 * (i / 32 * 32 + 8 - THREADS) : HALF];",
    "u /= 1 - bad;",
    "y = sqrtf(-bad * x) * (bad ? NAN : 1) - x;",
    "double p = sqrt(-bad * (x + 1.0)), q = -p; totals[2 * i] = q * x + p; totals[2 * i + 1] = p * q;",
    "u += row[4 * bad];",
    "u += *(const int *)(bytes + 4 * t + bad);",
    "if (t < 5 || !bad) __syncthreads();",
    "u += __shfl_sync(bad ? 0xffff : ~0u, v, 20);",
)


class Writer:
    """`is_together` says that all the threads of a block come to a statement, and as often."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.counters: list[str] = []

    def pick(self, *makers: Callable[[], str]) -> str:
        return self.chance.choice(makers)()

    def one_of(self, *texts: str) -> str:
        return self.chance.choice(texts)

    def index(self) -> str:
        k = self.one_of("0", "3", *self.counters)
        plain = (f"i + {k}", k, f"t / 4 + {k}", f"i * 3 + {k}", f"(i ^ 5) + {k} * 1100")
        odd = (f"threadIdx.y * 700 + threadIdx.x + {k}", f"(size_t)i + {k}", "(u & 4095)")
        return self.one_of(*plain, *odd)

    def integer(self, depth: int = 2) -> str:
        if depth == 0:
            return self.one_of(*INTS, *self.counters, "i", "t", "n", "7", "(int)blockIdx.x")
        a, b = self.integer(depth - 1), self.integer(depth - 1)
        return self.pick(
            lambda: f"({a} {self.one_of('+', '-', '^', '&', '>>', '<', '==')} {b})",
            lambda: f"({a} {self.one_of('/', '%')} ({b} | 1))",
            lambda: f"(int)((unsigned){a} {self.one_of('/', '%', '*')} (unsigned)({b} | 1))",
            lambda: f"({self.condition()} ? {a} : {b})",
            lambda: f"{self.one_of('min', 'max')}({a}, {b})",
            lambda: f"{self.one_of('in', 'bytes', 'shorts', '(int)longs')}[{self.index()}]",
            lambda: f"in[{self.index()}]",
            lambda: self.one_of("out[i]", "weights[t % 5]", "row[u & 3]", "row[2]", "given.small[u & 1]", f"(int){FLOATS[0]}"),
        )

    def real(self) -> str:
        a, b = self.one_of(*FLOATS), self.one_of(*FLOATS, f"reals[{self.index()}]")
        return self.one_of(
            f"{a} * 0.5f + {b}",
            f"sqrtf(fabsf({b}))",
            f"sinf({a}) - fminf({a}, {b})",
            f"(float)({self.integer(1)} % 100)",
            f"lengthen(quads[{self.index()}])",
            f"quads[{self.index()}].y",
        )

    def condition(self) -> str:
        return self.one_of(
            "t < 40", "t % 3 == 0", "t == 0", "i < n", "u & 1", "v > w", "x < y", "blockIdx.x % 2"
        )

    def simple(self) -> str:
        whole, real, place = self.one_of(*INTS), self.one_of(*FLOATS), self.one_of("t", "u", "2")
        return self.pick(
            lambda: f"{whole} = {self.integer()};",
            lambda: f"{whole} += {self.integer()};",
            lambda: f"{real} = {self.real()};",
            lambda: f"{real} += {self.real()};",
            lambda: f"out[i] {self.one_of('=', '+=')} {self.integer(1)};",
            lambda: self.one_of(f"row[{place} & 3] = v;", "marks[i] = (unsigned char)u;"),
            lambda: self.one_of(f"own.small[{place} & 1] += u;", f"own.large[{place} & 1] += x;"),
            lambda: self.one_of("corners[i] = make_float4(x, y, 1, 2);", "totals[2 * i] += x;"),
            lambda: self.one_of(
                f"atomicAdd(&bins[{place} & 15], v);",
                f"atomicMax(&peaks[{place} & 15], v);",
                f"atomicAdd(&sums[{place} & 1], x * 0.1f);",
                f"{whole} = atomicAdd(&tickets[{place} & 15], 1);",
                f"atomicAdd(&tally[{place} & 7], 1);",
                f"if (t == {self.chance.randrange(40)}) {whole} += atomicExch(&counts[2], v);",
                "counts[5] = 9;",
            ),
        )

    def meeting(self) -> str:
        other = self.one_of("t", "THREADS - 1 - t", "0", "t / 2", "(t + 1) % THREADS", "(u & 7)")
        return self.one_of(
            f"tile[t] = u; __syncthreads(); v += tile[{other}]; __syncthreads();",
            f"tile[t] += v; __syncthreads(); if (t < 20) w ^= tile[{other}]; __syncthreads();",
            "__syncthreads(); u += tally[t & 7]; __syncthreads();",
            "if (THREADS % 32 == 0) { tile[t] = w; __syncwarp(); u += tile[t ^ 9]; __syncwarp(); "
            "tile[t ^ 3] = u; __syncthreads(); }",
            "u += __syncthreads_count(v & 1);",
            f"if (THREADS % 32 == 0) v += __shfl_{self.one_of('down', 'up', 'xor')}_sync(~0u, u, 4);",
            "if (THREADS % 32 == 0) w ^= (int)__ballot_sync(~0u, u > v);",
        )

    def loop(self, depth: int, is_together: bool) -> str:
        k = f"k{len(self.counters)}"
        limit = self.one_of("3", "n % 5", "t % 4", "(u & 3)", "9" if self.counters else "300")
        leaves = self.chance.random() < 0.4
        self.counters.append(k)
        body = self.block(depth, is_together and not leaves and limit[0] in "3n9")
        if leaves:
            leave = self.one_of("break", "continue", "break", "return")
            body += f" if ({self.condition()} && {k} > 0) {leave}; {self.simple()}"
        self.counters.pop()
        return f"{{ int {k}; for ({k} = 0; {k} < {limit}; {k}++) {{ {body} }} w += {k}; }}"

    def statement(self, depth: int, is_together: bool) -> str:
        kind = self.chance.randrange(9) if depth > 0 else 0
        if kind < 3:
            return self.simple()
        if kind < 5:
            return self.meeting() if is_together else self.simple()
        if kind < 7:
            return self.loop(depth - 1, is_together)
        a, b = self.block(depth - 1, False), self.block(depth - 1, False)
        return self.one_of(
            f"if ({self.condition()}) {{ {a} }}",
            f"if ({self.condition()} || {self.condition()}) {{ {a} }} else {{ {b} }}",
            f"switch (v & 3) {{ case 0: {a} case 2: {b} break; default: u++; }}",
        )

    def block(self, depth: int, is_together: bool) -> str:
        count = self.chance.randint(1, 3)
        return "\n  ".join(self.statement(depth, is_together) for _ in range(count))

    def kernel(self, number: int) -> str:
        if number < len(ODDITIES):
            where = self.one_of("blockIdx.x == 7", "blockIdx.x >= 7", "i == 7 * THREADS + 3")
            body = f"const int bad = {where};\n  {ODDITIES[number]}\n  x = {self.real()};"
        else:
            body = self.block(2, True) + "\n  " + self.block(3, True)
        return f"KERNEL(kernel_{number}) {{\n  BEGIN;\n  {body}\n  END;\n}}\n"


def main() -> None:
    writer, count = Writer(random.Random(int(sys.argv[1]))), int(sys.argv[2])
    print(f'#include "{HARNESS}"\n')
    for number in range(count):
        print(writer.kernel(number))
    names = ", ".join(f"kernel_{number}" for number in range(count))
    print(f"static const kernel KERNELS[] = {{{names}}};\n")
    print(f"int main(int, char **argv) {{\n  return run(KERNELS, atoi(argv[1]), {len(ODDITIES)});\n}}")


if __name__ == "__main__":
    main()
