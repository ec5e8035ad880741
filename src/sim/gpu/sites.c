#include "sim/gpu/sites.h"

#include <assert.h>
#include <stdlib.h>

#include "sim/gpu/races/stamps.h"
#include "sim/gpu/sweeps.h"

static ARRAY_OF(access_site *) met, remembering;
static uint64_t shared_bytes;

access_site *site_with_number(uint32_t number) {
  return number > 0 ? met.items[number - 1] : NULL;
}

static void disarm(access_site *site) {
  site->elements = site->counted_elements = 0;
  site->warp_hook = NULL;
}

void site_remember(access_site *site, region found) {
  assert(found.range.start < found.range.end);
  if (site->last.range.end == 0) *ARRAY_APPEND(remembering) = site;
  if (site->number == 0) *ARRAY_APPEND(met) = site, site->number = (uint32_t)met.count;
  site->stamp_field = stamp_field_of(site->number);
  site->last = found;
  disarm(site);
}

bool sites_take_plain_path(void) {
  static int answer = -1;
  if (answer < 0) answer = getenv("UMSIM_PLAIN_PATH") != NULL;
  return answer;
}

void site_arm(access_site *site, size_t access_bytes, quick_path path) {
  if (sites_take_plain_path() || access_bytes > 16 || (access_bytes & (access_bytes - 1))) return;
  site->start = site->last.range.start;
  site->elements = (site->last.range.end - site->start) / access_bytes;
  site->counted_elements = path == PATH_GLOBAL ? site->elements : 0;
  site->path = path;
}

void sites_disarm(void) {
  for (size_t i = 0; i < remembering.count; i++) disarm(remembering.items[i]);
}

void sites_forget(void) {
  sweeps_settle();
  sites_disarm();
  while (remembering.count > 0) {
    access_site *site = remembering.items[--remembering.count];
    shared_bytes += site->shared_bytes;
    site->shared_bytes = 0;
    site->last = (region){0};
  }
}

void sites_count_shared(uint64_t bytes) {
  shared_bytes += bytes;
}

uint64_t sites_end_turn(void) {
  sites_forget();
  const uint64_t bytes = shared_bytes;
  shared_bytes = 0;
  return bytes;
}
