/* A plugin for qemu-aarch64 that digests the address of every instruction and memory access between two writes of no
   bytes, and writes the digests to the file of the second. See crates/protocols/examples/traces/emulator.rs.

   If INSTRUCTIONS names a file, that gets the instructions of the last trace, four bytes each. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

/* No package has qemu's header, so this declares the few functions that are used. */
typedef uint64_t word;
size_t qemu_plugin_tb_n_insns(const void *block);
void *qemu_plugin_tb_get_insn(const void *block, size_t index);
word qemu_plugin_insn_vaddr(const void *instruction);
const uint32_t *qemu_plugin_insn_haddr(const void *instruction);
void qemu_plugin_register_vcpu_tb_trans_cb(word id, void (*)(word, void *));
void qemu_plugin_register_vcpu_insn_exec_cb(void *instruction, void (*)(unsigned, void *), int flags, void *data);
void qemu_plugin_register_vcpu_mem_cb(void *instruction, void (*)(unsigned, uint32_t, word, void *), int flags,
                                      int accesses, void *data);
void qemu_plugin_register_vcpu_syscall_cb(word id, void (*)(word, unsigned, int64_t, word, word, word, word, word, word,
                                                            word, word));

/* The build gives the version of the interface that the installed qemu has. */
int qemu_plugin_version = INTERFACE;

enum { NO_REGISTERS = 0, READS_AND_WRITES = 3, SYS_WRITE = 64 };

static struct { word code, data, instructions, lane_products; } summary;
static int tracing;
static FILE *listing;

/* A bijection of the digest for each value, so that one value that differs always shows. */
static word absorb(word digest, word value) {
    digest = (digest ^ value) * 0x9e3779b97f4a7c15;
    return digest ^ digest >> 29;
}

/* `data` is the low half of the instruction's address, and above it the instruction. */
static void executed(unsigned cpu, void *data) {
    if (!tracing) return;
    uint32_t instruction = (word)data >> 32;
    summary.code = absorb(summary.code, (word)data);
    summary.instructions++;
    /* umlal and umlal2. */
    summary.lane_products += (instruction & 0xbf20fc00) == 0x2e208000;
    if (listing) fwrite(&instruction, sizeof instruction, 1, listing);
}

static void accessed(unsigned cpu, uint32_t kind, word address, void *data) {
    if (tracing) summary.data = absorb(summary.data, address);
}

static void translated(word id, void *block) {
    for (size_t k = 0; k < qemu_plugin_tb_n_insns(block); k++) {
        void *instruction = qemu_plugin_tb_get_insn(block, k);
        word data = (word)*qemu_plugin_insn_haddr(instruction) << 32 | (uint32_t)qemu_plugin_insn_vaddr(instruction);
        qemu_plugin_register_vcpu_insn_exec_cb(instruction, executed, NO_REGISTERS, (void *)data);
        qemu_plugin_register_vcpu_mem_cb(instruction, accessed, NO_REGISTERS, READS_AND_WRITES, NULL);
    }
}

static void called(word id, unsigned cpu, int64_t number, word file, word bytes, word len, word a4, word a5, word a6,
                   word a7, word a8) {
    if (number != SYS_WRITE || len != 0) return;
    tracing = !tracing;
    if (tracing) {
        listing = getenv("INSTRUCTIONS") ? fopen(getenv("INSTRUCTIONS"), "wb") : NULL;
    } else if (write(file, &summary, sizeof summary) != sizeof summary || (listing && fclose(listing))) {
        abort();
    }
}

int qemu_plugin_install(word id, const void *information, int count, char **arguments) {
    qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
    qemu_plugin_register_vcpu_syscall_cb(id, called);
    return 0;
}
