include src/sim/model/record/rules.mk

# The hooks that umcc inlines are kept as IR, made by the clang that it runs.
HOOKS := $(BUILD)/lib/hooks.bc
$(HOOKS): src/sim/entry/hooks/inlined.c $(HOST_STAMP)
	$(call step,CLANG)
	$(Q)$(CLANG) -std=c11 $(C_WARNINGS) -O2 -fPIC $(POSIX) $(INCLUDES) -Isrc/sim/include -MMD -MP -MF $@.d \
	  -emit-llvm -c $< -o $@

# Without debugging information, gdb's `step` passes over the hooks. source_line.c reads its own.
$(filter-out %/source_line.o %/built_ins.o %/debug/link.o,$(SIM_OBJECTS)): PART_CFLAGS += $(if $(call on,DEBUG),,-g0)

# A warp's lanes are those of AVX2's vectors. On an x86-64 without it, umcc has no kernel call this.
$(foreach file,claims hooks shapes walks,$(BUILD)/host/src/sim/gpu/lockstep/$(file).o): PART_CFLAGS += \
  $(if $(filter x86_64-%,$(shell $(CC) -dumpmachine)),-march=x86-64-v3)

# Starting a std::thread takes a type that is private to it since gcc 13.
$(BUILD)/host/src/sim/entry/hooks/cxx_library.o: PART_CFLAGS += -fno-access-control
tidy/src/sim/entry/hooks/cxx_library.cpp: TIDY_EXTRA += -fno-access-control

# Programs get the runtime with its inner names changed, so that none clashes with one of theirs.
# Static functions count too, or gdb's `break add` would stop in ours.
# Its calls to MPI are weak, since a project's programs get all of it, with or without MPI.
PUBLIC_NAMES := ^(cuda|nvtx|um_|umsim_|_|DW\.|(thread|block)Idx$$|(block|grid)Dim$$)
$(SIM_RUNTIME): $(SIM_ARCHIVE) | $(BUILD)/lib/link.flags
	$(call step,GEN)
	$(Q)nm $< | awk '$$1 == "U" { used[$$2] } NF < 3 || $$2 ~ /[bdr]/ || $$3 ~ /$(PUBLIC_NAMES)/ { next } \
	  $$2 != "t" { global[$$3] } { names[$$3] } END { for (name in names) if (name in global || !(name in used)) \
	  print name, name ~ /^interposed_/ && name in global ? substr(name, 12) : "umsim." name }' \
	  | objcopy --redefine-syms=/dev/stdin -w -W 'PMPI_*' -W '__real_MPI_*' $< $@

# The linker redirects every function that the hooks wrap. Those of the C library are linked in any
# case, since a library that comes after ours may be the first to call them.
$(BUILD)/lib/link.flags: $(SIM_ARCHIVE)
	$(call step,GEN)
	$(Q)nm -g --defined-only $< | sed -n 's/.* __wrap_/-Wl,--wrap=/p' >$@
	$(Q)printf -- '-Wl,-u,__wrap_%s\n' malloc memcpy clock poll pthread_create _Znwm >>$@
