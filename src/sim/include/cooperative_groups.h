// Stands in for CUDA's cooperative groups: grids, blocks, tiles, and coalesced threads.
#ifndef UMSIM_COOPERATIVE_GROUPS_H
#define UMSIM_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

namespace cooperative_groups {

// Some lanes of one warp, or else whole warps: a tile of `width` threads, or the block if that is
// 0.
class thread_group {
 public:
  enum : unsigned { WHOLE_WARPS = 0 };
  UMSIM_GPU explicit thread_group(unsigned members, unsigned threads = 0)
      : lanes(members), width(threads) {}

  UMSIM_GPU unsigned size() const {
    if (width) return width;
    return lanes ? (unsigned)__popc(lanes) : blockDim.x * blockDim.y * blockDim.z;
  }
  UMSIM_GPU unsigned num_threads() const {
    return size();
  }
  UMSIM_GPU unsigned thread_rank() const {
    if (width) return umsim::rank_in_block() % width;
    return lanes ? (unsigned)__popc(lanes & ((1U << umsim::lane()) - 1)) : umsim::rank_in_block();
  }
  UMSIM_GPU void sync() const {
    if (width)
      umsim_tile_barrier(UMSIM_HERE, width);
    else
      lanes ? __syncwarp(lanes) : __syncthreads();
  }

  unsigned lanes, width;
};

class thread_block : public thread_group {
 public:
  UMSIM_GPU thread_block() : thread_group(WHOLE_WARPS) {}
  UMSIM_GPU static dim3 group_index() {
    return dim3(blockIdx.x, blockIdx.y, blockIdx.z);
  }
  UMSIM_GPU static dim3 thread_index() {
    return dim3(threadIdx.x, threadIdx.y, threadIdx.z);
  }
  UMSIM_GPU static dim3 group_dim() {
    return blockDim;
  }
  UMSIM_GPU static dim3 dim_threads() {
    return blockDim;
  }
};

// Lanes of one warp, numbered from 0 in lane order.
class coalesced_group : public thread_group {
 public:
  UMSIM_GPU explicit coalesced_group(unsigned members, unsigned rank = 0, unsigned count = 1)
      : thread_group(members), meta_rank(rank), meta_size(count) {}

  UMSIM_GPU unsigned meta_group_rank() const {
    return meta_rank;
  }
  UMSIM_GPU unsigned meta_group_size() const {
    return meta_size;
  }

  template <class T>
  UMSIM_GPU T shfl(T value, unsigned rank) const {
    const unsigned source = lane_of(rank % size());
    if (sizeof(T) <= 8) {  // with no array, which would have to stay in memory
      shuffle_word((char *)&value, sizeof(T), source);
      return value;
    }
    for (size_t at = 0; at < sizeof(T); at += 8)
      shuffle_word((char *)&value + at, sizeof(T) - at < 8 ? sizeof(T) - at : 8, source);
    return value;
  }
  template <class T>
  UMSIM_GPU T shfl_down(T value, unsigned delta) const {
    return shfl_or_keep(value, thread_rank() + delta);
  }
  template <class T>
  UMSIM_GPU T shfl_up(T value, unsigned delta) const {
    return shfl_or_keep(value, thread_rank() - delta);
  }
  template <class T>
  UMSIM_GPU T shfl_xor(T value, unsigned mask) const {
    return shfl_or_keep(value, thread_rank() ^ mask);
  }

  UMSIM_GPU int any(int predicate) const {
    return __any_sync(lanes, predicate);
  }
  UMSIM_GPU int all(int predicate) const {
    return __all_sync(lanes, predicate);
  }
  UMSIM_GPU unsigned ballot(int predicate) const {
    return ranks_of(__ballot_sync(lanes, predicate));
  }
  template <class T>
  UMSIM_GPU unsigned match_any(T value) const {
    return ranks_of(__match_any_sync(lanes, value));
  }
  template <class T>
  UMSIM_GPU unsigned match_all(T value, int &predicate) const {
    return ranks_of(__match_all_sync(lanes, value, &predicate));
  }

 private:
  unsigned meta_rank, meta_size;

  template <class T>
  UMSIM_GPU T shfl_or_keep(T value, unsigned rank) const {
    return shfl(value, rank < size() ? rank : thread_rank());
  }

  UMSIM_GPU void shuffle_word(char *value, size_t bytes, unsigned source) const {
    uint64_t word = 0;
    __builtin_memcpy(&word, value, bytes);
    word = umsim_exchange(UMSIM_HERE, UMSIM_SHUFFLE, lanes, word, source);
    __builtin_memcpy(value, &word, bytes);
  }

  UMSIM_GPU unsigned lane_of(unsigned rank) const {
    const unsigned first = (unsigned)__builtin_ctz(lanes), from_first = lanes >> first;
    if ((from_first & (from_first + 1)) == 0) return first + rank;
    unsigned rest = lanes;
    while (rank--) rest &= rest - 1;
    return (unsigned)__builtin_ctz(rest);
  }

  UMSIM_GPU unsigned ranks_of(unsigned chosen) const {
    unsigned ranks = 0;
    for (unsigned rest = lanes, rank = 0; rest; rest &= rest - 1, rank++)
      ranks |= (chosen >> __builtin_ctz(rest) & 1) << rank;
    return ranks;
  }
};

UMSIM_GPU coalesced_group tiled_partition(const thread_group &parent, unsigned size) {
  if (size > 32)
    umsim_unsupported("a tile of more than 32 threads whose size is no template argument");
  unsigned tile = parent.thread_rank() / size, lanes = 0;
  if (parent.lanes == thread_group::WHOLE_WARPS)
    lanes = ~0U >> (32 - size) << (umsim::lane() / size * size);
  for (unsigned rest = parent.lanes, rank = 0; rest; rest &= rest - 1, rank++)
    if (rank / size == tile) lanes |= rest & -rest;
  return coalesced_group(lanes, tile, (parent.size() + size - 1) / size);
}

// A tile of several warps. Its threads exchange values through shared memory.
class wide_tile : public thread_group {
 public:
  UMSIM_GPU wide_tile(const thread_group &parent, unsigned threads)
      : thread_group(WHOLE_WARPS, threads), whole(parent) {}

  UMSIM_GPU unsigned meta_group_rank() const {
    return whole.thread_rank() / width;
  }
  UMSIM_GPU unsigned meta_group_size() const {
    return (whole.size() + width - 1) / width;
  }

  template <class T>
  UMSIM_GPU T shfl(T value, unsigned rank) const {
    uint64_t words[(sizeof(T) + 7) / 8] = {};
    __builtin_memcpy(words, &value, sizeof value);
    for (uint64_t &word : words) word = post(word)[rank % width];
    __builtin_memcpy(&value, words, sizeof value);
    return value;
  }
  template <class T>
  UMSIM_GPU T shfl_up(T value, unsigned delta) const {
    return shfl(value, thread_rank() - (thread_rank() < delta ? 0 : delta));
  }
  UMSIM_GPU int any(int predicate) const {
    const uint64_t *votes = post((uint64_t)__any_sync(~0U, predicate));
    for (unsigned first = 0; first < width; first += 32)
      if (votes[first]) return 1;
    return 0;
  }
  UMSIM_GPU int all(int predicate) const {
    return !any(!predicate);
  }

 private:
  thread_group whole;

  // Returns the words of all the tile's threads, which stay until the tile's next exchange.
  UMSIM_GPU const uint64_t *post(uint64_t word) const {
    __shared__ uint64_t tile_memory[1024];
    uint64_t *mine = tile_memory + umsim::rank_in_block();
    sync();
    *mine = word;
    sync();
    return mine - thread_rank();
  }
};

// GPUs before Ampere need this room for wide tiles. Ours have their own.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

template <unsigned Size>
using tile_base = std::conditional_t<(Size > 32), wide_tile, coalesced_group>;

template <unsigned Size, class Parent = void>
class thread_block_tile : public tile_base<Size> {
  static_assert(Size > 0 && Size <= 512 && (Size & (Size - 1)) == 0,
                "a tile's size must be a power of two, up to 512");

 public:
  UMSIM_GPU explicit thread_block_tile(const tile_base<Size> &tile) : tile_base<Size>(tile) {}
  template <class Other>
  UMSIM_GPU thread_block_tile(const thread_block_tile<Size, Other> &tile) : tile_base<Size>(tile) {}
  UMSIM_BOTH static constexpr unsigned size() {
    return Size;
  }
  UMSIM_BOTH static constexpr unsigned num_threads() {
    return Size;
  }
};

template <unsigned Size, class Parent, std::enable_if_t<(Size <= 32), int> = 0>
UMSIM_GPU thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(tiled_partition(parent, Size));
}
template <unsigned Size, class Parent, std::enable_if_t<(Size > 32), int> = 0>
UMSIM_GPU thread_block_tile<Size, Parent> tiled_partition(const Parent &parent) {
  return thread_block_tile<Size, Parent>(wide_tile(parent, Size));
}

template <class Label>
UMSIM_GPU coalesced_group labeled_partition(const coalesced_group &parent, Label label) {
  return coalesced_group(__match_any_sync(parent.lanes, label));
}

UMSIM_GPU coalesced_group binary_partition(const coalesced_group &parent, bool predicate) {
  return labeled_partition(parent, predicate);
}

// A grid's blocks can wait for each other only in a cooperative launch.
class grid_group {
 public:
  UMSIM_GPU static dim3 block_index() {
    return thread_block::group_index();
  }
  UMSIM_GPU static dim3 dim_blocks() {
    return gridDim;
  }
  UMSIM_GPU static dim3 group_dim() {
    return gridDim;
  }
  UMSIM_GPU static unsigned long long num_blocks() {
    return 1ULL * gridDim.x * gridDim.y * gridDim.z;
  }
  UMSIM_GPU static unsigned long long block_rank() {
    return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  UMSIM_GPU static unsigned long long size() {
    return num_blocks() * thread_block().size();
  }
  UMSIM_GPU static unsigned long long num_threads() {
    return size();
  }
  UMSIM_GPU static unsigned long long thread_rank() {
    return block_rank() * thread_block().size() + umsim::rank_in_block();
  }
  UMSIM_GPU static void sync() {
    umsim_grid_sync(UMSIM_HERE);
  }
};

UMSIM_GPU grid_group this_grid() {
  return {};
}
UMSIM_GPU thread_block this_thread_block() {
  return {};
}
template <unsigned MaxBlockSize>
UMSIM_GPU thread_block this_thread_block(block_tile_memory<MaxBlockSize> &) {
  return {};
}
UMSIM_GPU thread_block_tile<1> this_thread() {
  return tiled_partition<1>(thread_block());
}
UMSIM_GPU coalesced_group coalesced_threads() {
  return coalesced_group(__activemask());
}

UMSIM_GPU void sync(const thread_group &group) {
  group.sync();
}
UMSIM_GPU void sync(const grid_group &) {
  umsim_grid_sync(UMSIM_HERE);
}
template <class Group>
UMSIM_GPU auto thread_rank(const Group &group) {
  return group.thread_rank();
}
template <class Group>
UMSIM_GPU auto group_size(const Group &group) {
  return group.size();
}

// Where CUDA 11 had the wide tiles.
namespace experimental {
using cooperative_groups::block_tile_memory;
using cooperative_groups::this_thread_block;
using cooperative_groups::tiled_partition;
}  // namespace experimental

}  // namespace cooperative_groups

#endif
