//! Compute shaders: barriers, atomics, the order of waves, and faults.

use std::num::NonZeroUsize;
use std::sync::Mutex;

use super::{RSRC1, assemble, dwords};
use crate::device::{Counts, Error, Memory, Options, Shader, Thread};

/// Two user SGPRs with the buffer's address, the workgroup's x in `s2`, and 512 bytes of LDS.
const RSRC2: u32 = 2 << 1 | 1 << 7 | 1 << 15;
const ITEMS: u32 = 128;

/// Runs workgroups of 128 work-items on gfx1030, with a buffer of as many dwords.
fn run(code: &str, groups: u32, options: &Options) -> Result<(Vec<u32>, Counts), Error> {
    let mut memory = Memory::default();
    let buffer = memory.allocate("the buffer", (4 * ITEMS).into())?;
    let code = assemble("gfx1030", &format!("v_lshlrev_b32 v1, 2, v0|{code}|s_endpgm"), &mut memory);
    let shader =
        Shader { code: &code, rsrc1: RSRC1, rsrc2: RSRC2, user_data: &[buffer as u32, 0], scratch_bytes: 0 };
    let counts = shader.dispatch(&memory, [groups, 1, 1], [ITEMS, 1, 1], options)?;
    Ok((dwords(&memory, buffer, ITEMS as usize), counts))
}

fn seeded(seed: u64) -> Options<'static> {
    Options { seed, ..Options::default() }
}

#[test]
fn waves_share_lds_across_a_barrier_and_not_without_it() {
    let reverse = |barrier: &str| {
        format!(
            "ds_write_b32 v1, v0|s_waitcnt lgkmcnt(0)|{barrier}|v_sub_nc_u32 v2, 508, v1|ds_read_b32 v2, v2|\
             s_waitcnt lgkmcnt(0)|global_store_dword v1, v2, s[0:1]"
        )
    };
    let reversed: Vec<u32> = (0..ITEMS).rev().collect();
    for seed in 0..3 {
        let (buffer, counts) = run(&reverse("s_barrier"), 1, &seeded(seed)).unwrap();
        assert_eq!((&buffer, counts), (&reversed, Counts { waves: 4, instructions: 4 * 9, texels: 0 }));
        assert_ne!(run(&reverse("s_nop 0"), 1, &seeded(seed)).unwrap().0, reversed);
    }
}

#[test]
fn atomics_work_across_groups_and_threads() {
    let reports = Mutex::new(Vec::new());
    let report = |done, total| reports.lock().unwrap().push((done, total));
    let options = Options { threads: NonZeroUsize::new(3).unwrap(), progress: Some(&report), ..seeded(1) };
    let (buffer, _) =
        run("v_mov_b32 v2, s2|v_and_b32 v1, 4, v1|global_atomic_add v1, v2, s[0:1]", 100, &options).unwrap();
    assert_eq!(buffer[..3], [64 * 4950, 64 * 4950, 0]);
    let mut reports = reports.into_inner().unwrap();
    reports.sort_unstable();
    assert_eq!(reports, (1..=100).map(|done| (done, 100)).collect::<Vec<_>>());
}

#[test]
fn the_seed_decides_the_order_of_waves_and_of_groups() {
    let last = |source: &str, seed| {
        run(
            &format!("v_mov_b32 v1, 0|v_mov_b32 v2, {source}|global_store_dword v1, v2, s[0:1]"),
            8,
            &seeded(seed),
        )
        .unwrap()
        .0[0]
    };
    assert_eq!(last("s2", 0), 7);
    for source in ["v0", "s2"] {
        let first = last(source, 0);
        assert_eq!(last(source, 0), first);
        assert!((1..8).any(|seed| last(source, seed) != first), "{source}");
    }
}

#[test]
fn a_wave_that_spins_lets_the_others_run() {
    let code = "v_readfirstlane_b32 s3, v0|v_mov_b32 v2, 0|s_cmp_eq_u32 s3, 96|s_cbranch_scc0 spin|\
                global_store_dword v2, v0, s[0:1]|spin: global_load_dword v3, v2, s[0:1] glc|s_waitcnt vmcnt(0)|\
                v_cmp_eq_u32 vcc_lo, 0, v3|s_cbranch_vccnz spin";
    let instructions = |seed| run(code, 1, &seeded(seed)).unwrap().1.instructions;
    assert!((0..3).map(instructions).max() > Some(4096));
}

#[test]
fn a_fault_names_its_cause_the_instruction_and_the_thread() {
    let from_wave_2 = "v_readfirstlane_b32 s3, v0|s_cmp_lt_u32 s3, 64|s_cbranch_scc1 early";
    let cases = [
        (
            "v_lshl_add_u32 v1, s2, 2, v1|global_store_dword v1, v0, s[0:1]",
            "offset 512 is out of bounds of the buffer",
            "global_store",
            [1, 127],
        ),
        (
            "ds_write_b32 v1, v0 offset:4",
            "offset 512 is out of bounds of the workgroup's LDS",
            "ds_write",
            [0, 127],
        ),
        (
            "v_cmpx_eq_u32 9, v0|scratch_store_dword v1, v0, off",
            "out of bounds of the work-item's scratch",
            "scratch_store",
            [0, 9],
        ),
        ("v_cmpx_ne_u32 70, v0|s_barrier", "a thread takes another path", "s_barrier", [0, 70]),
        (&format!("{from_wave_2}|s_endpgm|early: s_barrier"), "a thread has ended", "s_barrier", [0, 64]),
        (
            &format!("{from_wave_2}|s_barrier|s_endpgm|early: s_barrier"),
            "a thread waits at another",
            "s_barrier",
            [0, 64],
        ),
        (
            "v_cmpx_eq_u32 40, v0|again: s_cbranch_execnz again",
            "did not end within 9000 instructions",
            "s_cbranch",
            [0, 40],
        ),
        (
            "v_cmpx_eq_u32 40, v0|s_cbranch_execz end|ds_read_b32 v2, v1|v_mov_b32 v3, v2|end:",
            "before the wait",
            "v_mov",
            [0, 40],
        ),
    ];
    for (code, cause, instruction, [group, item]) in cases {
        let options = Options { threads: NonZeroUsize::new(2).unwrap(), budget: 9000, ..Options::default() };
        let Err(Error::Fault(fault)) = run(code, 4, &options) else { panic!("{code} has no fault") };
        assert!(fault.cause.contains(cause) && fault.instruction.starts_with(instruction), "{code}: {fault}");
        assert_eq!(fault.thread, Thread::WorkItem { group: [group, 0, 0], local: [item, 0, 0] }, "{code}");
    }
}

#[test]
fn what_cannot_be_launched_is_refused_at_once() {
    let mut memory = Memory::default();
    let code = assemble("gfx1030", "s_endpgm", &mut memory);
    let right = Shader { code: &code, rsrc1: RSRC1, rsrc2: 0, user_data: &[], scratch_bytes: 0 };
    let cases = [
        (right, [u32::MAX; 3], [8, 8, 1], "work-items, and the limit is"),
        (right, [1; 3], [u32::MAX; 3], "but must have 1 to 1024"),
        (right, [1; 3], [0, 1, 1], "but must have 1 to 1024"),
        (Shader { rsrc2: 129 << 15, ..right }, [1; 3], [1; 3], "bytes of LDS"),
        (Shader { scratch_bytes: u32::MAX, ..right }, [1; 3], [1; 3], "bytes of scratch"),
        (Shader { user_data: &[1], ..right }, [1; 3], [1; 3], "asks for 0 user SGPRs, but 1 are given"),
    ];
    for (shader, groups, size, cause) in cases {
        let outcome = shader.dispatch(&memory, groups, size, &Options::default());
        assert!(matches!(&outcome, Err(Error::Launch(why)) if why.contains(cause)), "{outcome:?}");
    }
    assert_eq!(right.dispatch(&memory, [4, 0, 1], [1; 3], &Options::default()).unwrap(), Counts::default());
}
