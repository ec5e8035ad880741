#include "sim/gpu/access.h"

#include "sim/gpu/block.h"
#include "sim/gpu/locate.h"

void kernel_access(memory_access access) {
  const region *in = locate(access);
  const bool stores = access_stores(access.kind);
  if (in && in->global && steps_end_go(&gpu_now.steps, site_of(access)->burst, stores)) {
    block_yield();
    in = locate(access);  // others have run, and may have freed it
  }
  if (!in) return;
  if (in->global)
    global_access(in, access);
  else if (in->shared)
    shared_access(in->shared, access);
  else
    site_arm(site_of(access), access.bytes, PATH_NOTHING);
}
