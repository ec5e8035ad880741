// A site is one load or store in the program's code. Nearly every access falls in the same region
// of memory as its site's last one, so the site remembers all that the hook needs for that region.
#ifndef SIM_GPU_SITES_H
#define SIM_GPU_SITES_H

#include "sim/base/access.h"
#include "sim/base/support.h"
#include "sim/gpu/running.h"
#include "sim/memory/touches.h"

// A stretch of memory that a kernel may touch. If it is neither of the two, nothing follows what
// happens there: it is the kernel's arguments, or constants.
typedef struct {
  address_range range;
  struct operand *global;
  struct shared_variable *shared;
} region;

// How little a hook may do for an access that stays in the region.
typedef enum {
  PATH_NOTHING,
  PATH_GLOBAL,          // count it
  PATH_GLOBAL_CHECKED,  // and look for unwritten bytes and races
  PATH_SHARED,
  PATH_SHARED_CHECKED,
} quick_path;

// `extra` is a load's bit, a store's values or an atomic's family; see lockstep/hooks.h.
struct access_site;
typedef const void *warp_hook(struct access_site *site, uint32_t lanes, uintptr_t base,
                              const int32_t *indices, uint64_t extra);

typedef struct access_site {
  umsim_site facts;
  uintptr_t start;
  size_t elements;  // of the site's own size, from `start`, that its path serves; 0 if it has none
  size_t counted_elements;  // `elements` on PATH_GLOBAL, else 0: the usual case takes one test
  uint64_t burst;           // the last that it took part in
  quick_path path;
  bool follows_own_read;   // it has stored to what the same thread had just read
  bool overwrites_others;  // or over another thread's store, in no order with that
  bool is_volatile;
  bool narrows;  // it is an atomic such as atomicMax
  page_touches *pages;
  uint8_t *bits;
  uint64_t *written;
  struct shadow *shadow;  // NULL if no race is possible
  stamp stamp_field;
  uint64_t shared_bytes;  // accessed; one count for all sites would make each wait for the last

  // For whole warps; see lockstep/access.h.
  warp_hook *warp_hook;       // NULL until the rest has been set for the region
  size_t room;                // the bytes of its elements
  struct shadow *claimed_in;  // NULL if the kernel has only read them
  struct warp_shape *shape;
  uint8_t size_shift;
  bool needs_claims;  // a glance will not do

  region last;              // empty if there is none
  uint32_t number;          // from 1; 0 until it is first met
  const source_line *line;  // NULL until it is needed
  const void *last_callee;  // of a call through a pointer
} access_site;

_Static_assert(sizeof(access_site) <= UMSIM_SITE_BYTES, "umcc leaves room for it");

SIM_INLINE access_site *site_of(memory_access access) {
  return (access_site *)access.code;
}

access_site *site_with_number(uint32_t number);
void site_remember(access_site *site, region found);

#define FOR_EACH_USUAL_SIZE(MAKE) MAKE(1) MAKE(2) MAKE(4) MAKE(8) MAKE(16)

// Tests ask for that, to see that the quick paths change no answer.
bool sites_take_plain_path(void);

// Lets the hook serve the rest of the site's region by this path.
void site_arm(access_site *site, size_t access_bytes, quick_path path);

// Call when anything changes that a region or a path rests on.
void sites_forget(void);
void sites_disarm(void);

// For accesses to shared memory that no site has counted.
void sites_count_shared(uint64_t bytes);

// Forgets them too. Returns the bytes of shared memory that they have accessed since the last call.
uint64_t sites_end_turn(void);

#endif
